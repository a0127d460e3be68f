#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "config/amrex/run_folder.hpp"
#include "core/json.hpp"

// AMReX's files as cases of the kind `halo`. The functions throw InputError.
namespace halobench::bench {

struct Imported {
  std::vector<Json> cases;
  std::vector<std::string> assumptions;  ///< sentences

  void assume(const std::string& sentence) {
    if (std::ranges::count(assumptions, sentence) == 0) assumptions.push_back(sentence);
  }
};

/// The first `dimensions` of `values`; or one of them, if they are equal.
template <class T>
Json by_direction(const std::array<T, 3>& values, int dimensions) {
  if (std::count(values.begin(), values.begin() + dimensions, values[0]) == dimensions)
    return values[0];
  return std::vector<T>(values.begin(), values.begin() + dimensions);
}

/// Always a list, as its length gives a case its directions.
inline Json n_cell_of(const Index3& sides, int dimensions) {
  return std::vector<int>(sides.begin(), sides.begin() + dimensions);
}

inline constexpr const char* unknown_field =
    "One cell-centred component with 2 ghosts: set nghost, ncomp and nodal to those of your "
    "field, or import a checkpoint.";

Imported import_folder(const std::filesystem::path& folder, const FileReader& read);
Imported import_box_file(const std::filesystem::path& path, const FileReader& read);
Imported import_inputs_file(const std::filesystem::path& path, const FileReader& read);

}  // namespace halobench::bench
