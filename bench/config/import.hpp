#pragma once

#include <string>
#include <vector>

#include "core/suite.hpp"

namespace halobench::bench {

struct ImportedConfig {
  std::string text;                      ///< with the assumptions as comments
  std::vector<std::string> assumptions;  ///< a sentence each
};

/// A config for a plotfile, checkpoint, header, list of boxes or inputs file. Throws InputError.
ImportedConfig import_config(const std::string& path, const FileReader& read);

/// Whether `text` is of a file that can be imported, as far as its start tells.
bool is_importable(const std::string& text);

}  // namespace halobench::bench
