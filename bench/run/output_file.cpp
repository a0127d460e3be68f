#include "run/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/files.hpp"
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

fs::path hidden_beside(const fs::path& path, const char* suffix) {
  return path.parent_path() / ('.' + path.filename().string() + suffix);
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

FileLock::FileLock(const fs::path& path) {
  std::error_code ignored;  // writing the file reports it
  lock_path_ = hidden_beside(fs::weakly_canonical(fs::absolute(path), ignored), ".lock");
  fs::create_directories(lock_path_.parent_path(), ignored);
  for (;;) {
    file_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0) return;
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw InputError(path.string() + ": another run is writing it; wait, or name another --out");
    }
    // The run that held the lock may have removed its file since it was opened here.
    struct stat status{};
    if (fstat(file_, &status) != 0 || status.st_nlink > 0) return;
    close(file_);
  }
}

FileLock::~FileLock() {
  if (file_ < 0) return;
  unlink(lock_path_.c_str());
  close(file_);
}

bool is_unedited(const fs::path& path) {
  std::error_code ignored;  // writing the file reports it
  if (!fs::exists(path, ignored)) return true;
  const fs::path digest = hidden_beside(path, ".digest");
  return fs::is_regular_file(path) && fs::exists(digest) &&
         read_file(digest, 1) == digest_of_bytes(read_file(path, 1024));
}

fs::path unedited_name(const fs::path& path) {
  fs::path name = path;
  for (int number = 2; !is_unedited(name); ++number)
    name.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  return name;
}

void save_generated(const fs::path& path, const std::string& text) {
  OutputFile(path, true).save(text);
  OutputFile(hidden_beside(path, ".digest"), true).save(digest_of_bytes(text));
}

void save_generated(const fs::path& path, Outcome& outcome) {
  try {
    save_generated(path, outcome.text);
    fmt::print(stderr, "Wrote {}\n", path.string());
  } catch (const std::exception& error) {
    fmt::print(stderr, "halobench: {}\n", error.what());
    outcome.has_failed = true;
  }
}

}  // namespace halobench::bench
