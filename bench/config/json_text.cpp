#include "config/json_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_keys = 1000;
constexpr std::size_t max_text_bytes = 1000;
constexpr std::size_t max_quoted_bytes = 60;

std::string shorten(std::string text, std::size_t limit) {
  return text.size() <= limit ? std::move(text) : text.substr(0, limit) + "...";
}

/// Finds what the parser would let pass: it keeps the last of two equal keys.
class StructureCheck final : public Json::json_sax_t {
 public:
  bool null() override { return item(); }
  bool boolean(bool /*value*/) override { return item(); }
  bool number_integer(number_integer_t /*value*/) override { return item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return item(); }
  bool string(string_t& /*value*/) override { return item(); }
  bool binary(binary_t& /*value*/) override { return item(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    level.key = name;
    if (!level.keys.insert(name).second) {
      throw InputError(path() + ": this key is given twice; keep one");
    }
    if (level.keys.size() > max_keys) {
      throw InputError(
          fmt::format("{}: an object has over {} keys; remove some", path(), max_keys));
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string text = error.what();
    throw InputError(shorten(text.substr(text.find(' ') + 1), 300) +
                     "; write JSON, saved as UTF-8, with no comma after a last item");
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::size_t items = 0;
  };

  bool item() {
    if (!levels_.empty()) ++levels_.back().items;
    return true;
  }
  bool open() {
    item();
    if (levels_.size() == max_depth) {
      throw InputError(fmt::format("{}: nested over {} deep; flatten it", path(), max_depth));
    }
    levels_.emplace_back();
    return true;
  }
  bool close() {
    levels_.pop_back();
    return true;
  }
  [[nodiscard]] std::string path() const {
    std::string path;
    for (const Level& level : levels_) {
      path = level.keys.empty() ? fmt::format("{}[{}]", path, level.items - 1)
                                : key_path(path, level.key);
    }
    return path;
  }

  std::vector<Level> levels_;
};

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == b[at - 1] ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

Json parse_json(const std::string& text) {
  StructureCheck check;
  Json::sax_parse(text, &check, Json::input_format_t::json, true, /*ignore_comments=*/true);
  return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
}

std::string quote(const Json& value) {
  return shorten(value.dump(-1, ' ', true, Json::error_handler_t::replace), max_quoted_bytes);
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  const auto distance = [&](const std::string& choice) {
    return edit_distance(word.substr(0, max_quoted_bytes), choice);
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= 2) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return fmt::format("use one of {}", fmt::join(choices, ", "));
}

void require_any_object(const Json& value, const std::string& path) {
  if (!value.is_object()) {
    throw InputError(path + ": " + quote(value) + " is not an object; write {...}");
  }
}

void require_object(const Json& value, const std::string& path,
                    const std::vector<std::string>& allowed) {
  if (!value.is_object()) {
    throw InputError(fmt::format("{}{}{} is not an object; write {{...}} with keys from {}", path,
                                 path.empty() ? "" : ": ", quote(value), fmt::join(allowed, ", ")));
  }
  for (const auto& item : value.items()) {
    if (std::ranges::find(allowed, item.key()) != allowed.end()) continue;
    throw InputError(key_path(path, item.key()) + ": unknown key; " + suggest(item.key(), allowed));
  }
}

void require_list(const Json& value, const std::string& path) {
  if (!value.is_array() || value.empty()) {
    throw InputError(path + ": " + quote(value) +
                     " is not a list of items; write [...] with one or more");
  }
}

std::string require_text(const Json& value, const std::string& path) {
  if (!value.is_string() || value.get_ref<const std::string&>().size() > max_text_bytes) {
    throw InputError(fmt::format("{}: {} will not do; write text in quotes, of up to {} bytes",
                                 path, quote(value), max_text_bytes));
  }
  return value.get<std::string>();
}

std::string key_path(const std::string& path, const std::string& key) {
  const std::string quoted = quote(key);
  const std::string shown = quoted.size() == key.size() + 2 ? key : quoted;
  return path.empty() ? shown : path + '.' + shown;
}

}  // namespace halobench::bench
