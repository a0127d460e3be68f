#pragma once

#include <filesystem>
#include <string>

namespace halobench::bench {

/// A file that is replaced whole, so that a reader or a crash never meets half of it.
class OutputFile {
 public:
  /// Throws InputError unless `path` can be written, and is new or may be replaced.
  /// An existing file is untouched until `save`.
  OutputFile(const std::filesystem::path& path, bool may_replace);

  /// `stem`.json in `folder`, with a number added if that is taken, holding `text`.
  static OutputFile create_unique(const std::filesystem::path& folder, const std::string& stem,
                                  const std::string& text);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Creates the file unless it may be replaced, so that no other run takes its name.
  /// Throws InputError if one has.
  void claim(const std::string& text) const;
  /// Throws std::system_error; the last version then stays.
  void save(const std::string& text) const;

 private:
  [[nodiscard]] std::filesystem::path draft_path() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  // with links followed
  bool may_replace_;
};

}  // namespace halobench::bench
