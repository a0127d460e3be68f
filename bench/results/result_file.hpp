#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace halobench::bench {

/// Throws InputError, naming the file.
Result read_result(const std::filesystem::path& path);

/// The .json files of a folder, if it is one, by name.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder);

/// Of files, and of the files in folders. Throws InputError, naming the file.
std::vector<Result> read_results(const std::vector<std::string>& paths);

}  // namespace halobench::bench
