#include "core/markdown.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace halobench::bench {
namespace {

bool is_alphanumeric(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return text;
}

std::size_t count_characters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string fence_for(const std::string& text, std::string fence) {
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence;
}

bool is_figure(const std::string& cell) {
  return cell.empty() || cell == "failed" || cell == "wrong" || cell == "unresolved" ||
         cell.starts_with("±") || std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
}

}  // namespace

std::string escape(const std::string& text) {
  const std::string line = on_one_line(text);
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const bool is_inside_word =
        at > 0 && is_alphanumeric(line[at - 1]) && is_alphanumeric(line[at + 1]);
    if (std::string_view("\\`*|<>[]&~$").find(letter) != std::string_view::npos ||
        (letter == '_' && !is_inside_word)) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

std::string code_span(const std::string& text) {
  const std::string fence = fence_for(text, "`");
  const std::string gap = fence.size() > 1 ? " " : "";
  return fence + gap + on_one_line(text) + gap + fence;
}

std::string code_block(const std::string& lines) {
  const std::string fence = fence_for(lines, "```");
  return fence + "sh\n" + lines + fence + '\n';
}

std::string heading(const std::string& text) {
  return "## " + escape(text) + "\n\n";
}

std::string MarkdownTable::render() const {
  std::vector<std::string> lines(rows.size() + 2, "|");
  for (std::size_t column = 0; column < headers.size(); ++column) {
    std::vector<std::string> cells{escape(headers[column]), "---"};
    bool is_right = true;
    for (const auto& row : rows) {
      cells.push_back(escape(row[column]));
      is_right = is_right && is_figure(row[column]);
    }
    const std::size_t width = count_characters(std::ranges::max(cells, {}, count_characters));
    cells[1] = std::string(width - 1, '-') + (is_right ? ':' : '-');
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string padding(width - count_characters(cells[line]), ' ');
      lines[line] += ' ' + (is_right ? padding + cells[line] : cells[line] + padding) + " |";
    }
  }
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace halobench::bench
