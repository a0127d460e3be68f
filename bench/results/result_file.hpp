#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace halobench::bench {

inline constexpr int result_schema = 1;

/// Runs `read`, and turns what it finds wrong with a result into an InputError that names the file.
void naming_file(const std::filesystem::path& path, const std::function<void()>& read);

/// Whole. Throws InputError, naming the file.
Json read_result(const std::filesystem::path& path);

/// The .json files of a folder, if it is one, by name.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder);

/// Result files, and those of folders, without their raw samples.
class ResultFiles {
 public:
  /// Throws InputError, naming the file.
  explicit ResultFiles(const std::vector<std::string>& paths);

  [[nodiscard]] std::span<const Json> all() const { return results_; }

  /// Calls `read` on all. If it meets damage, throws InputError, naming the first file that has it.
  template <class Read>
  [[nodiscard]] auto use(Read read) const {
    try {
      return read(all());
    } catch (const std::exception&) {
      for (std::size_t at = 0; at < paths_.size(); ++at) {
        naming_file(paths_[at], [&] { read(all().subspan(at, 1)); });
      }
      throw;
    }
  }

 private:
  std::vector<std::filesystem::path> paths_;
  std::vector<Json> results_;
};

/// Gives a line to each record, so that files are easy to grep and to diff.
class ResultText {
 public:
  /// Records may have been appended since the last call, but not changed. The `provisional` ones
  /// follow them in this text alone.
  std::string of(const Json& result, const Json& provisional = Json::array());

 private:
  std::string record_lines_;
  std::size_t records_ = 0;
};

}  // namespace halobench::bench
