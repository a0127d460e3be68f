#include "run/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "halobench/input_error.hpp"
#include "run/placement.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

/// Creates `path`, which must be new. On an error, leaves nothing of its own behind.
std::error_code write_new(const fs::path& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  int error = written ? 0 : errno;
  if (std::fclose(file) != 0 && error == 0) error = errno;
  if (error != 0) unlink(path.c_str());
  return {error, std::generic_category()};
}

[[noreturn]] void refuse(const fs::path& path, const std::error_code& error) {
  if (error == std::errc::file_exists) {
    throw InputError(path.string() + ": it exists; choose another name, or pass --force");
  }
  throw InputError(
      fmt::format("{}: cannot write it ({}); name another file", path.string(), error.message()));
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, bool may_replace)
    : path_(path), may_replace_(may_replace) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!path.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw InputError(path.string() + ": it is not a plain file; name a file");
  }
  if (fs::exists(status) && !may_replace) refuse(path, make_error_code(std::errc::file_exists));
  target_ = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) fs::create_directories(target_.parent_path(), error);
  if (!error) error = write_new(draft_path(), "{}");
  if (error) refuse(path, error);
  fs::remove(draft_path());
}

OutputFile OutputFile::create_unique(const fs::path& folder, const std::string& stem,
                                     const std::string& text) {
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
    OutputFile file(folder / (stem + suffix + ".json"), true);
    const std::error_code error = write_new(file.target_, text);
    if (!error) return file;
    if (error != std::errc::file_exists) refuse(file.path_, error);
  }
}

void OutputFile::claim(const std::string& text) const {
  if (may_replace_) return;
  if (const std::error_code error = write_new(target_, text)) refuse(path_, error);
}

void OutputFile::save(const std::string& text) const {
  std::error_code error = write_new(draft_path(), text);
  if (!error) fs::rename(draft_path(), target_, error);
  if (error) throw std::system_error(error, "cannot save " + path_.string());
}

fs::path OutputFile::draft_path() const {
  static const std::string name =
      fmt::format(".halobench-{}-{}-{}.draft", host_name(), getpid(),
                  fs::file_time_type::clock::now().time_since_epoch().count());
  return target_.parent_path() / name;
}

}  // namespace halobench::bench
