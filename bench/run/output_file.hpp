#pragma once

#include <filesystem>
#include <string>

#include "core/options.hpp"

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

/// Keeps other runs from writing `path` while it exists, where the file system has locks.
class FileLock {
 public:
  /// Throws InputError if another run holds it.
  explicit FileLock(const std::filesystem::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::filesystem::path lock_path_;
  int file_ = -1;
};

// A sweep writes its table and its script again on every run, but the user may have edited them. A
// hidden file beside each holds the digest of what was written.

/// Whether `path` is new, or as `save_generated` left it.
bool is_unedited(const std::filesystem::path& path);
/// `path`, or if that is edited, the first such name with a number that is not.
std::filesystem::path unedited_name(const std::filesystem::path& path);
/// Throws InputError or std::system_error.
void save_generated(const std::filesystem::path& path, const std::string& text);
/// The same for the table of `outcome`. If that fails, it says so on stderr and fails the outcome,
/// which can still be printed.
void save_generated(const std::filesystem::path& path, Outcome& outcome);

}  // namespace halobench::bench
