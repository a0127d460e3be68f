#include "config/amrex/inputs_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "config/amrex/scanner.hpp"
#include "core/json.hpp"
#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

constexpr int max_files = 64;
constexpr int max_constant_depth = 16;

struct Token {
  std::string text;
  bool is_equals = false;
  bool is_conditional = false;
};

/// Splits the text into words and equals signs. A word in quotes or brackets may hold anything.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  std::optional<Token> next() {
    while (!rest_.empty()) {
      const char first = rest_.front();
      if (first == '#') {
        note_directive(take(rest_.find('\n')));
      } else if (std::isspace(static_cast<unsigned char>(first)) != 0 || first == '\\') {
        take(1);
      } else {
        return Token{std::string(take_word()), first == '=', open_conditions_ > 0};
      }
    }
    return std::nullopt;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_word() {
    if (rest_.front() == '=') return take(1);
    if (rest_.front() == '"') {
      const std::string_view quotes = take(rest_.starts_with(R"(""")") ? 3 : 1);
      const std::size_t end = rest_.find(quotes);
      if (end == std::string_view::npos)
        throw InputError("a quote is never closed; was the file cut short?");
      return take(end + quotes.size()).substr(0, end);
    }
    std::size_t size = 0;
    for (int depth = 0; size < rest_.size(); ++size) {
      const char letter = rest_[size];
      if (letter == '(' || letter == '[') ++depth;
      if (letter == ')' || letter == ']') --depth;
      const bool is_space = std::isspace(static_cast<unsigned char>(letter)) != 0;
      if (letter == '#' || letter == '=' || (depth <= 0 && (is_space || letter == '\\'))) break;
    }
    return take(size);
  }

  void note_directive(std::string_view comment) {
    if (comment.starts_with("#if") && comment.find("AMREX_") != std::string_view::npos)
      ++open_conditions_;
    if (comment.starts_with("#endif") && open_conditions_ > 0) --open_conditions_;
  }

  std::string_view rest_;
  int open_conditions_ = 0;
};

/// The entries of "(8, 8, 16)" or "[8, 8, 16]"; else the word itself.
std::vector<std::string> entries_of(const std::string& word) {
  const bool is_list = (word.starts_with('(') && word.ends_with(')')) ||
                       (word.starts_with('[') && word.ends_with(']'));
  if (!is_list) return {word};
  std::vector<std::string> entries(1);
  for (const char letter : word.substr(1, word.size() - 2)) {
    if (letter == ',') entries.emplace_back();
    if (letter != ',' && letter != '"' && std::isspace(static_cast<unsigned char>(letter)) == 0)
      entries.back() += letter;
  }
  return entries;
}

std::string prefix_of(const std::string& key) {
  return key.substr(0, key.rfind('.') + 1);
}

}  // namespace

InputsFile::InputsFile(const fs::path& path, const FileReader& read) {
  include(path, read, false);
}

bool InputsFile::has_definitions(const std::string& text) {
  for (Scanner lines(text); !lines.at_end();) {
    const std::string_view line = lines.line();
    const auto* const end_of_key = std::ranges::find_if_not(line, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    });
    if (end_of_key != line.begin() && Scanner({end_of_key, line.end()}).sees("=")) return true;
  }
  return false;
}

void InputsFile::include(const fs::path& path, const FileReader& read, bool is_conditional) {
  if (++files_read_ > max_files)
    throw InputError(
        fmt::format("FILE: over {} files are included; does one include itself?", max_files));
  Tokenizer tokenizer(read(path.string()));
  // A word is a key once an equals sign follows it. Its values are all words up to the next key.
  std::vector<Token> pending;
  std::optional<Token> key;
  std::string table;  // as in [amr]
  const auto finish_definition = [&] {
    const bool starts_table =
        !pending.empty() && pending.back().text.starts_with('[') && (!key || pending.size() > 1);
    const std::string next_table =
        starts_table ? entries_of(pending.back().text).front() + '.' : table;
    if (starts_table) pending.pop_back();
    if (key) {
      Definition definition{{}, is_conditional || key->is_conditional};
      for (const Token& value : pending)
        std::ranges::move(entries_of(value.text), std::back_inserter(definition.words));
      define(key->text == "FILE" ? key->text : table + key->text, std::move(definition),
             path.parent_path(), read);
    }
    table = next_table;
    pending.clear();
  };
  while (auto token = tokenizer.next()) {
    if (!token->is_equals) {
      pending.push_back(std::move(*token));
    } else if (!pending.empty()) {
      Token next_key = std::move(pending.back());
      pending.pop_back();
      finish_definition();
      key = std::move(next_key);
    }
  }
  finish_definition();
}

void InputsFile::define(const std::string& key, Definition definition, const fs::path& folder,
                        const FileReader& read) {
  if (key != "FILE") {
    definitions_[key] = std::move(definition);
    return;
  }
  // AMReX looks in the folder that it runs in, which is as a rule the inputs file's.
  for (const std::string& name : definition.words) {
    std::error_code ignored;
    include(fs::exists(folder / name, ignored) || !fs::exists(name, ignored) ? folder / name
                                                                             : fs::path(name),
            read, definition.is_conditional);
  }
}

std::vector<std::string> InputsFile::keys_named(const std::string& name) const {
  std::vector<std::string> keys;
  for (const auto& [key, definition] : definitions_) {
    if (key == prefix_of(key) + name) keys.push_back(key);
  }
  return keys;
}

std::vector<std::string> InputsFile::words(const std::string& key) const {
  const auto found = definitions_.find(key);
  if (found == definitions_.end()) return {};
  if (found->second.is_conditional)
    throw InputError(key + ": it is set under an #if; set it again at the end of the file");
  if (found->second.words.empty())
    throw InputError(key + ": it has no value; was the file cut short?");
  return found->second.words;
}

std::vector<int> InputsFile::integers(const std::string& key) const {
  std::vector<int> values;
  for (const std::string& word : words(key)) {
    const auto value = evaluate(word, key, 0);
    if (!value) {
      throw InputError(fmt::format(
          "{}: cannot evaluate {}; write a whole number, or the name of a constant that is one",
          key, quote(word)));
    }
    values.push_back(*value);
  }
  return values;
}

std::optional<int> InputsFile::evaluate(const std::string& word, const std::string& key,
                                        int depth) const {
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error == std::errc{} && end == word.data() + word.size()) {
    const bool is_whole = number == std::floor(number) && std::abs(number) <= max_cells_per_side;
    return is_whole ? std::optional(static_cast<int>(number)) : std::nullopt;
  }
  for (const std::string& name : {word, prefix_of(key) + word, "my_constants." + word}) {
    const std::vector<std::string> value = words(name);
    if (value.size() == 1 && depth < max_constant_depth)
      return evaluate(value.front(), name, depth + 1);
  }
  return std::nullopt;
}

}  // namespace halobench::bench
