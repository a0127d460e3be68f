#pragma once

#include <bit>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace halobench {

/// A 64-bit hash of numbers, enums and ranges of them, by which ranks compare their arguments.
class Fingerprint {
 public:
  template <class... Items>
  static std::uint64_t of(const Items&... items) {
    Fingerprint whole;
    whole.add(items...);
    return whole.value();
  }

  template <class... Items>
  void add(const Items&... items) {
    (add_one(items), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  template <class Item>
  void add_one(const Item& item) {
    if constexpr (std::ranges::range<Item>) {
      for (const auto& part : item) add_one(part);
    } else if constexpr (std::is_same_v<Item, double>) {
      add_one(std::bit_cast<std::uint64_t>(item + 0.0));
    } else {
      value_ = (value_ ^ static_cast<std::uint64_t>(item)) * 0xD6E8FEB86659FD93U + 1;
      value_ ^= value_ >> 32;
    }
  }

  std::uint64_t value_ = 1;
};

}  // namespace halobench
