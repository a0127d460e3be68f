#include "config/amrex/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

Scanner::Scanner(std::string_view text) : text_(text), rest_(text) {
  accept("\xEF\xBB\xBF");
}

bool Scanner::sees(std::string_view pattern) const {
  Scanner ahead = *this;
  int ignored = 0;
  return std::ranges::all_of(pattern, [&](const char& token) {
    return token == '0' ? ahead.accept_integer(ignored) : ahead.accept({&token, 1});
  });
}

bool Scanner::accept(std::string_view token) {
  skip_space();
  if (!rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) fail_to_find(fmt::format("'{}'", token));
}

int Scanner::integer() {
  int value = 0;
  if (!accept_integer(value))
    fail_to_find(fmt::format("a whole number up to {}", max_cells_per_side));
  return value;
}

Index3 Scanner::tuple(int* count) {
  Index3 values{};
  expect("(");
  int axis = 0;
  for (; axis < 3 && (axis == 0 || accept(",")); ++axis) values[axis] = integer();
  expect(")");
  if (count != nullptr) *count = axis;
  return values;
}

Scanner::PrintedBox Scanner::box() {
  PrintedBox printed;
  int high_dimensions = 0;
  expect("(");
  printed.box.lo = tuple(&printed.dimensions);
  printed.box.hi = tuple(&high_dimensions);
  if (sees("(")) printed.type = tuple();
  expect(")");
  const auto [least, most] = std::ranges::minmax(printed.type);
  if (high_dimensions != printed.dimensions || least < 0 || most > 1)
    fail("this is no box; write one as ((0,0,0) (7,7,7) (0,0,0))");
  return printed;
}

std::string_view Scanner::line() {
  std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool Scanner::find(std::string_view token) {
  rest_.remove_prefix(std::min(rest_.find(token), rest_.size()));
  return !rest_.empty();
}

bool Scanner::at_end() {
  skip_space();
  return rest_.empty();
}

void Scanner::fail(const std::string& message) const {
  const auto read = text_.substr(0, text_.size() - rest_.size());
  throw InputError(fmt::format("line {}: {}", 1 + std::ranges::count(read, '\n'), message));
}

void Scanner::skip_space() {
  const char* next = rest_.data();
  const char* const end = next + rest_.size();
  while (next != end && (*next == ' ' || (*next >= '\t' && *next <= '\r'))) ++next;
  rest_ = {next, end};
}

bool Scanner::accept_integer(int& value) {
  accept("+");
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
  if (error != std::errc{} || value < -max_cells_per_side || value > max_cells_per_side)
    return false;
  rest_.remove_prefix(end - rest_.data());
  return true;
}

void Scanner::fail_to_find(const std::string& wanted) const {
  fail(rest_.empty() ? "expected " + wanted + " before the end of the file; it was cut short"
                     : "expected " + wanted + "; give a file as AMReX writes it, in UTF-8");
}

}  // namespace halobench::bench
