#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "core/suite.hpp"

namespace halobench::bench {

/// Throws InputError, naming the file.
std::string read_file(const std::filesystem::path& path, std::int64_t max_mebibytes);

/// By FNV-1a, so that it is the same under every standard library.
std::string digest_of_bytes(const std::string& bytes);

/// The message for a file or folder of AMReX's that was given as a config.
std::string advice_to_import(const std::string& path);

/// The text of each file that is built into the program, by file name.
using ShippedFiles = std::map<std::string, std::string>;

/// A config's text and where it came from.
struct ConfigSource {
  std::string name;
  std::filesystem::path folder;
  std::string text;
};

/// Rank 0 reads each input once and shares it, so all ranks see the same text or the same error.
/// Every call is collective.
class InputFiles {
 public:
  explicit InputFiles(const Ranks& ranks) : ranks_(ranks) {}

  const std::string& read(const std::filesystem::path& path);
  /// This must outlive it.
  FileReader reader() {
    return [this](const std::string& path) -> const std::string& { return read(path); };
  }
  /// `name` is a path, else one of `shipped` with or without ".json". `noun` is for the message.
  ConfigSource find(const std::string& name, const ShippedFiles& shipped, const std::string& noun);

 private:
  const Ranks& ranks_;
  std::map<std::filesystem::path, std::string> texts_;
};

// The build generates these from configs/ and configs/sites/.
const ShippedFiles& shipped_configs();
const ShippedFiles& shipped_sites();

}  // namespace halobench::bench
