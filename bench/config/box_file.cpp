#include "config/box_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text), rest_(text) {}

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_to_find(fmt::format("'{}'", token));
  }

  int integer() {
    skip_space();
    int value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || value < -max_cells_per_side || value > max_cells_per_side) {
      fail_to_find(fmt::format("a whole number up to {}", max_cells_per_side));
    }
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  /// A box of one or two dimensions gets 0 in the other directions.
  Index3 tuple() {
    Index3 values{};
    expect("(");
    for (int axis = 0; axis < 3 && (axis == 0 || accept(",")); ++axis) values[axis] = integer();
    expect(")");
    return values;
  }

  bool at_end() {
    skip_space();
    return rest_.empty();
  }

  [[noreturn]] void fail(const std::string& message) const {
    const auto read = text_.substr(0, text_.size() - rest_.size());
    throw InputError(fmt::format("line {}: {}", 1 + std::ranges::count(read, '\n'), message));
  }

 private:
  void skip_space() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
  }

  [[noreturn]] void fail_to_find(const std::string& wanted) const {
    fail(
        fmt::format("expected {}{}; write a BoxArray as UTF-8 text, such as "
                    "(1 0 ((0,0,0) (7,7,7) (0,0,0)))",
                    wanted, rest_.empty() ? " before the end of the file" : ""));
  }

  std::string_view text_;
  std::string_view rest_;
};

/// Returns the number of boxes that the header announces.
int read_header(Scanner& scanner) {
  scanner.accept("\xEF\xBB\xBF");
  scanner.expect("(");
  if (!scanner.accept("BoxArray")) {
    const int count = scanner.integer();
    scanner.integer();
    return count;
  }
  scanner.expect("maxbox");
  const int count = scanner.tuple()[0];
  if (scanner.accept("m_ref->m_hash_sig")) scanner.tuple();
  return count;
}

}  // namespace

std::vector<Box> parse_box_array(const std::string& text, const Flags3& nodal) {
  Scanner scanner(text);
  const int count = read_header(scanner);
  std::vector<Box> boxes;
  while (scanner.accept("(")) {
    const Index3 lo = scanner.tuple();
    const Index3 hi = scanner.tuple();
    const Index3 type = scanner.tuple();
    for (int axis = 0; axis < 3; ++axis) {
      if (type[axis] == 0 || (type[axis] == 1 && nodal[axis])) continue;
      scanner.fail(fmt::format("this box has the index type ({}); set \"nodal\" to match",
                               fmt::join(type, ",")));
    }
    scanner.expect(")");
    boxes.push_back({lo, hi - type});
  }
  scanner.expect(")");
  if (!scanner.at_end()) scanner.fail("there is more after the BoxArray; keep one in the file");
  if (std::ssize(boxes) != count) {
    throw InputError(fmt::format("the first line says {} boxes, but {} follow; make them agree",
                                 count, boxes.size()));
  }
  return boxes;
}

}  // namespace halobench::bench
