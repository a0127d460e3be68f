#pragma once

#include <string>
#include <string_view>

#include "halobench/grid/box.hpp"

namespace halobench::bench {

/// Reads numbers, tuples and boxes as AMReX prints them. White space may come before each. Its
/// errors are InputErrors that name the line.
class Scanner {
 public:
  /// A box as it was printed. `hi` counts the last node in a nodal direction.
  struct PrintedBox {
    Box box;
    Index3 type{};
    int dimensions = 0;
  };

  explicit Scanner(std::string_view text);

  /// Whether the text goes on with `pattern`, in which '0' stands for any whole number.
  [[nodiscard]] bool sees(std::string_view pattern) const;
  bool accept(std::string_view token);
  void expect(std::string_view token);
  int integer();
  /// One to three numbers in brackets; the rest are 0.
  Index3 tuple(int* count = nullptr);
  PrintedBox box();
  /// The rest of the line, without its end.
  std::string_view line();
  /// Moves to just before the next `token`, or else returns false at the end of the text.
  bool find(std::string_view token);
  bool at_end();

  [[noreturn]] void fail(const std::string& message) const;

 private:
  void skip_space();
  bool accept_integer(int& value);
  [[noreturn]] void fail_to_find(const std::string& wanted) const;

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace halobench::bench
