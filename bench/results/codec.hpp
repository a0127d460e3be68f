#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.hpp"

// Reads and writes a struct as JSON from one list of its fields, so that the two cannot drift
// apart. A type joins in by specializing `Format`, in one of three ways: with `fields(io, value)`
// for a struct, with `names` for an enum, or with `read(json)` and `write(value)`.
namespace halobench::bench::codec {

template <class T>
struct Format {};

/// Throws std::exception, naming the keys that lead to the fault.
template <class T>
void decode(const Json& json, T& value);
template <class T>
Json encode(const T& value);

inline void require(bool condition, const char* fault) {
  if (!condition) throw std::runtime_error(fault);
}

/// `fields` calls these, and the Writer's of the same names.
class Reader {
 public:
  explicit Reader(const Json& object) : object_(object) {
    require(object.is_object(), "it is not an object");
  }

  template <class T>
  void required(const char* key, T& value) {
    if (!read(key, value)) throw std::runtime_error(std::string(key) + ": it is missing");
  }
  /// Always written, but some files lack it.
  template <class T>
  void defaulted(const char* key, T& value) {
    read(key, value);
  }
  /// Not written while it is empty or false.
  template <class T>
  void optional(const char* key, T& value) {
    read(key, value);
  }
  /// The fields of `group` lie among this object's own, if `key` does.
  template <class T>
  void flattened(const char* key, std::optional<T>& group) {
    if (object_.contains(key)) Format<T>::fields(*this, group.emplace());
  }
  /// An object of "name" and the `others`.
  void named(const char* key, std::string& name, Json& others) {
    required(key, others);
    Reader(others).required("name", name);
    others.erase("name");
  }
  /// Every number, flag and text that no field has taken. It must come last.
  void rest(Values& values) const {
    for (const auto& [key, value] : object_.get_ref<const Json::object_t&>()) {
      if (value.is_primitive() && !value.is_null() && std::ranges::count(taken_, key) == 0)
        values.set(key, to_value(value));
    }
  }
  /// What the rest of the program relies on, and damage could break.
  static void check(bool condition, const char* fault) { require(condition, fault); }

 private:
  template <class T>
  bool read(const char* key, T& value) {
    const auto found = object_.find(std::string_view(key));
    if (found == object_.end()) return false;
    taken_.emplace_back(key);
    try {
      decode(*found, value);
    } catch (const std::exception& error) {
      throw std::runtime_error(std::string(key) + ": " + error.what());
    }
    return true;
  }

  const Json& object_;
  std::vector<std::string_view> taken_;
};

class Writer {
 public:
  template <class T>
  void required(const char* key, const T& value) {
    taken_.emplace_back(key);
    object[key] = encode(value);
  }
  template <class T>
  void defaulted(const char* key, const T& value) {
    required(key, value);
  }
  template <class T>
  void optional(const char* key, const T& value) {
    taken_.emplace_back(key);
    if constexpr (requires { value.empty(); }) {
      if (!value.empty()) object[key] = encode(value);
    } else if (value) {
      object[key] = encode(value);
    }
  }
  template <class T>
  void flattened(const char* /*key*/, std::optional<T>& group) {
    if (group) Format<T>::fields(*this, *group);
  }
  void named(const char* key, const std::string& name, const Json& others) {
    required(key, Json{{"name", name}});
    object[key].update(others);
  }
  void rest(const Values& values) {
    for (const auto& [key, value] : values) {
      if (std::ranges::count(taken_, key) > 0)
        throw std::logic_error("a figure is named " + key + ", as a key of every record is");
      object[key] = to_json(value);
    }
  }
  static void check(bool /*condition*/, const char* /*fault*/) {}

  Json object = Json::object();

 private:
  std::vector<std::string_view> taken_;
};

template <class T>
struct Format<std::optional<T>> {
  static std::optional<T> read(const Json& json) {
    std::optional<T> value;
    decode(json, value.emplace());
    return value;
  }
  static Json write(const std::optional<T>& value) { return value ? encode(*value) : Json(); }
};

template <class T>
struct Format<std::vector<T>> {
  static std::vector<T> read(const Json& json) {
    require(json.is_array(), "it is not a list");
    std::vector<T> items(json.size());
    for (std::size_t at = 0; at < items.size(); ++at) decode(json[at], items[at]);
    return items;
  }
  static Json write(const std::vector<T>& items) {
    Json list = Json::array();
    for (const T& item : items) list.push_back(encode(item));
    return list;
  }
};

template <class T>
struct Format<std::map<std::string, T>> {
  static std::map<std::string, T> read(const Json& json) {
    std::map<std::string, T> items;
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) decode(item, items[key]);
    return items;
  }
  static Json write(const std::map<std::string, T>& items) {
    Json object = Json::object();
    for (const auto& [key, item] : items) object[key] = encode(item);
    return object;
  }
};

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (requires(Reader reader) { Format<T>::fields(reader, value); }) {
    Reader reader(json);
    Format<T>::fields(reader, value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto& names = Format<T>::names;
    const auto name = std::ranges::find(names, json.get_ref<const std::string&>());
    require(name != names.end(), "it has an unknown value");
    value = static_cast<T>(name - names.begin());
  } else if constexpr (requires { Format<T>::read(json); }) {
    value = Format<T>::read(json);
  } else {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      constexpr std::uint64_t most = std::numeric_limits<T>::max();
      require(json.is_number_unsigned() && json.get<std::uint64_t>() <= most, "it is not a count");
    }
    value = json.get<T>();
  }
}

template <class T>
Json encode(const T& value) {
  if constexpr (requires(Writer writer, T other) { Format<T>::fields(writer, other); }) {
    Writer writer;
    Format<T>::fields(writer, const_cast<T&>(value));  // a Writer changes nothing
    return std::move(writer.object);
  } else if constexpr (std::is_enum_v<T>) {
    return Format<T>::names.at(static_cast<std::size_t>(value));
  } else if constexpr (requires { Format<T>::write(value); }) {
    return Format<T>::write(value);
  } else {
    return value;
  }
}

}  // namespace halobench::bench::codec
