#pragma once

#include <string>
#include <vector>

// Every function here takes plain text, and keeps it from being read as markup.
namespace halobench::bench {

std::string escape(const std::string& text);
std::string code_span(const std::string& text);
/// Shell commands, each line ended.
std::string code_block(const std::string& lines);
/// With the blank line after it.
std::string heading(const std::string& text);

struct MarkdownTable {
  std::vector<std::string> headers;
  std::vector<std::vector<std::string>> rows{};

  /// Aligned for a terminal. Columns of figures are set to the right.
  [[nodiscard]] std::string render() const;
};

}  // namespace halobench::bench
