#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/amrex/box_file.hpp"
#include "core/suite.hpp"

namespace halobench::bench {

/// What a plotfile or checkpoint says of its run, outside its levels' folders.
struct RunFolder {
  bool is_plotfile = false;
  int levels = 0;            ///< 0 if it has no header
  std::vector<Box> domains;  ///< of the first levels, as far as they are stated
  std::optional<Flags3> periodic{};
};

bool is_plotfile_header(const std::string& text);

/// Reads Header or WarpXHeader, and the job information. Any may be absent. Throws InputError.
RunFolder read_run_folder(const std::filesystem::path& folder, const FileReader& read);

/// N, if `folder` is named Level_N.
std::optional<int> level_of_folder(const std::filesystem::path& folder);

/// Whether `name` is that of a field on a WarpX level's coarse patch, which has the next coarser
/// level's indices.
bool is_on_coarse_patch(const std::string& name);

/// Reads a box file. For the header of a level's field, it adds what the run's folder states.
/// Throws InputError, naming the file.
BoxFile read_box_file(const std::filesystem::path& path, const FileReader& read);

}  // namespace halobench::bench
