#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace halobench::bench {

/// The value of a parameter, or a measured figure. It is not JSON, so that a GPU compiler can take
/// the files that use it.
struct Value {
  using List = std::vector<double>;

  Value() = default;
  Value(std::nullptr_t) = delete;  // it would be taken for text
  Value(bool flag) : held(flag) {}
  template <std::integral Integer>
  Value(Integer number) : held(static_cast<std::int64_t>(number)) {}
  Value(double number) : held(number) {}
  Value(const char* text) : held(std::string(text)) {}
  Value(std::string text) : held(std::move(text)) {}
  Value(List numbers) : held(std::move(numbers)) {}

  [[nodiscard]] bool is_null() const { return held.index() == 0; }
  [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(held); }

  /// `T` is a number, bool, std::string, List, or std::array of numbers or bools, which has zeros
  /// past the end of a shorter list. Throws if the value is of another sort.
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_arithmetic_v<T>) {
      if (const auto* flag = std::get_if<bool>(&held)) return static_cast<T>(*flag);
      if (const auto* integer = std::get_if<std::int64_t>(&held)) return static_cast<T>(*integer);
      return static_cast<T>(std::get<double>(held));
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, List>) {
      return std::get<T>(held);
    } else {
      T items{};
      const List& list = std::get<List>(held);
      for (std::size_t at = 0; at < items.size() && at < list.size(); ++at)
        items[at] = static_cast<typename T::value_type>(list[at]);
      return items;
    }
  }

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List> held;
};

/// Named values, in the order that they were first set.
class Values {
 public:
  using Item = std::pair<std::string, Value>;

  Values() = default;
  Values(std::initializer_list<Item> items) : items_(items) {}

  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  /// Null if there is none of that name.
  [[nodiscard]] const Value* lookup(const std::string& name) const {
    for (const Item& item : items_) {
      if (item.first == name) return &item.second;
    }
    return nullptr;
  }

  template <class T>
  [[nodiscard]] std::optional<T> find(const std::string& name) const {
    const Value* const value = lookup(name);
    if (value == nullptr) return std::nullopt;
    return value->as<T>();
  }

  /// Throws std::logic_error if there is none of that name.
  template <class T>
  [[nodiscard]] T get(const std::string& name) const {
    const Value* const value = lookup(name);
    if (value == nullptr) throw std::logic_error("nothing named " + name + " has a value");
    return value->as<T>();
  }

  void set(const std::string& name, Value value) {
    for (Item& item : items_) {
      if (item.first != name) continue;
      item.second = std::move(value);
      return;
    }
    items_.emplace_back(name, std::move(value));
  }

  void update(const Values& more) {
    for (const auto& [name, value] : more) set(name, value);
  }

 private:
  std::vector<Item> items_;
};

}  // namespace halobench::bench
