#include "core/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "core/json.hpp"
#include "core/options.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::int64_t max_mebibytes) {
  const auto max_bytes = static_cast<std::uintmax_t>(max_mebibytes) << 20;
  const auto refuse = [&] {
    throw InputError(fmt::format("{}: it is over the limit of {} MiB; is it the right file?",
                                 path.string(), max_mebibytes));
  };
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::error_code unknown;  // as of a pipe
  const std::uintmax_t size = fs::file_size(path, unknown);
  if (!unknown && size > max_bytes) refuse();
  if (!unknown) text.reserve(size);
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    text.append(block.data(), file.gcount());
    if (text.size() > max_bytes) refuse();
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot read it ({}); check the path", path.string(),
                                 std::strerror(errno)));
  }
  return text;
}

std::string digest_of_bytes(const std::string& bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return format_digest(hash);
}

std::string advice_to_import(const std::string& path) {
  return "this is one of AMReX's, and no config; make one with: " +
         shell_line({"halobench", "import", path}) + " > my.json";
}

const std::string& InputFiles::read(const fs::path& path) {
  constexpr std::int64_t max_mebibytes = 64;
  if (!texts_.contains(path)) {
    std::string text;
    ranks_.agree_on([&] {
      if (ranks_.is_root()) text = read_file(path, max_mebibytes);
    });
    texts_[path] = ranks_.broadcast(std::move(text));
  }
  return texts_[path];
}

ConfigSource InputFiles::find(const std::string& name, const ShippedFiles& shipped,
                              const std::string& noun) {
  std::error_code ignored;
  const bool is_file = fs::exists(name, ignored) && !fs::is_directory(name, ignored);
  if (ranks_.any(ranks_.is_root() && is_file)) {
    return {name, fs::path(name).parent_path(), read(name)};
  }
  std::vector<std::string> names;
  for (const auto& [file, text] : shipped) {
    if (file == name || file == name + ".json") return {file, {}, text};
    names.push_back(name.ends_with(".json") ? file : fs::path(file).stem().string());
  }
  if (ranks_.any(ranks_.is_root() && fs::is_directory(fs::path(name) / "Level_0", ignored)))
    throw InputError(name + ": " + advice_to_import(name));
  throw InputError(
      fmt::format("{}: there is no such file or shipped {}; {}", name, noun, suggest(name, names)));
}

}  // namespace halobench::bench
