#include "core/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <span>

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

/// Builds a document within our limits. The library's own builder keeps the last of two equal keys,
/// and copies the members of an ordered object each time that it grows.
class Builder final : public Json::json_sax_t {
 public:
  explicit Builder(std::size_t max_values) : max_values_(max_values) {}

  Json take() { return std::move(values_.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }

  bool end_object() override {
    const Level level = levels_.back();
    Json::object_t members;
    members.reserve(keys_.size() - level.first_key);
    for (std::size_t at = 0; level.first_key + at < keys_.size(); ++at) {
      members.emplace_back(std::move(keys_[level.first_key + at]),
                           std::move(values_[level.first_value + at]));
    }
    return close(std::move(members));
  }

  bool end_array() override {
    const auto first = values_.begin() + static_cast<std::ptrdiff_t>(levels_.back().first_value);
    return close(Json::array_t(std::move_iterator(first), std::move_iterator(values_.end())));
  }

  bool key(string_t& name) override {
    const std::span earlier = std::span(keys_).subspan(levels_.back().first_key);
    const bool is_repeated = std::ranges::count(earlier, name) > 0;
    keys_.push_back(name);
    if (is_repeated) throw InputError(path() + ": this key is given twice; keep one");
    if (earlier.size() == max_keys) {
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
  /// Where the members of an open object or list start.
  struct Level {
    std::size_t first_key;
    std::size_t first_value;
  };

  bool add(Json value) {
    if (++value_count_ > max_values_) {
      throw InputError(fmt::format(
          "it holds over {} values; put long lists of boxes in a boxes_file", max_values_));
    }
    values_.push_back(std::move(value));
    return true;
  }
  bool open() {
    if (levels_.size() == max_depth) {
      throw InputError(fmt::format("{}: nested over {} deep; flatten it", path(), max_depth));
    }
    levels_.push_back({keys_.size(), values_.size()});
    return true;
  }
  bool close(Json whole) {
    keys_.resize(levels_.back().first_key);
    values_.resize(levels_.back().first_value);
    levels_.pop_back();
    return add(std::move(whole));
  }
  [[nodiscard]] std::string path() const {
    std::string path;
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
      const Level& level = levels_[depth];
      const Level next =
          depth + 1 < levels_.size() ? levels_[depth + 1] : Level{keys_.size(), values_.size()};
      path = next.first_key == level.first_key
                 ? fmt::format("{}[{}]", path, next.first_value - level.first_value)
                 : key_path(path, keys_[next.first_key - 1]);
    }
    return path;
  }

  std::size_t max_values_;
  std::size_t value_count_ = 0;
  std::vector<Level> levels_;
  std::vector<std::string> keys_;
  std::vector<Json> values_;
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

void append_numbers(const Json& json, Value::List& numbers) {
  if (json.is_primitive()) {
    numbers.push_back(to_value(json).as<double>());
    return;
  }
  for (const Json& item : json) append_numbers(item, numbers);
}

}  // namespace

Json parse_json(const std::string& text, std::size_t max_values) {
  Builder builder(max_values);
  Json::sax_parse(text, &builder, Json::input_format_t::json, true, /*ignore_comments=*/true);
  return builder.take();
}

Json to_json(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return held;
        }
      },
      value.held);
}

Value to_value(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  Value::List numbers;
  append_numbers(json, numbers);
  return numbers;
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

std::size_t require_one_of(const std::string& name, const std::vector<std::string>& names,
                           const std::string& path) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw InputError(fmt::format("{}: {} is unknown; {}", path, quote(name), suggest(name, names)));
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
