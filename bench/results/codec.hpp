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
// apart. A struct has a function `fields(io, value)`, and an enum has `names_of(value)`.
namespace halobench::bench::codec {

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
    if (object_.contains(key)) fields(*this, group.emplace());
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
    if (group) fields(*this, *group);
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

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (requires(Reader reader) { fields(reader, value); }) {
    Reader reader(json);
    fields(reader, value);
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = names_of(value);
    const auto name = std::ranges::find(names, json.get_ref<const std::string&>());
    require(name != names.end(), "it has an unknown value");
    value = static_cast<T>(name - names.begin());
  } else if constexpr (is_a<T, std::optional>) {
    decode(json, value.emplace(typename T::value_type{}));
  } else if constexpr (is_a<T, std::vector>) {
    value.reserve(json.size());
    for (const Json& item : json.get_ref<const Json::array_t&>())
      decode(item, value.emplace_back());
  } else if constexpr (is_a<T, std::map>) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) decode(item, value[key]);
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
  if constexpr (requires(Writer writer, T other) { fields(writer, other); }) {
    Writer writer;
    fields(writer, const_cast<T&>(value));  // a Writer changes nothing
    return std::move(writer.object);
  } else if constexpr (std::is_enum_v<T>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (is_a<T, std::optional>) {
    return value ? encode(*value) : Json();
  } else if constexpr (is_a<T, std::vector>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else if constexpr (is_a<T, std::map>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = encode(item);
    return object;
  } else {
    return value;
  }
}

}  // namespace halobench::bench::codec
