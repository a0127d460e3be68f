#include "core/shell_words.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace halobench::bench {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,/:").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string shell_line(const Words& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::vector<char*> as_argv(Words& words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  return arguments;
}

void append_option(Words& words, const std::string& name, const std::string& value) {
  if (value.starts_with('-') || value == ":") {  // mpirun starts another program at a colon
    words.push_back(name + '=' + value);
  } else {
    words.insert(words.end(), {name, value});
  }
}

}  // namespace halobench::bench
