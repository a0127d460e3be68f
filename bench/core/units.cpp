#include "core/units.hpp"

#include <fmt/format.h>

#include <array>

namespace halobench::bench {
namespace {

template <std::size_t Count>
std::string format_scaled(double value, const std::array<const char*, Count>& units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < Count; ++unit) value /= 1000;
  return (unit == 0 ? fmt::format("{:.0f}", value) : format_number(value)) + ' ' + units[unit];
}

}  // namespace

std::string format_number(double value) {
  if (value >= 99.95) return fmt::format("{:.0f}", value);
  if (value < 0.0995) return fmt::format("{:.3f}", value);
  return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

std::string format_scientific(double value) {
  return fmt::format("{:.1e}", value);
}

std::string format_ratio(double ratio) {
  return format_number(ratio) + "×";
}

std::string format_percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

std::string format_seconds(double seconds) {
  return format_scaled(seconds * 1e9, std::array{"ns", "µs", "ms", "s"});
}

std::string format_bytes(double bytes) {
  return format_scaled(bytes, std::array{"B", "kB", "MB", "GB", "TB", "PB", "EB"});
}

std::string format_count(long count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_digest(std::uint64_t digest) {
  return fmt::format("{:016x}", digest);
}

}  // namespace halobench::bench
