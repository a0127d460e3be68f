#pragma once

#include <cstdint>
#include <string>

// About three significant digits, with a fitting unit.
namespace halobench::bench {

std::string format_number(double value);
std::string format_scientific(double value);
std::string format_ratio(double ratio);
std::string format_percent(double share);
std::string format_seconds(double seconds);
/// In powers of 1000.
std::string format_bytes(double bytes);

/// "1 rank", "4 ranks".
std::string format_count(long count, const std::string& noun);

/// 16 hexadecimal digits.
std::string format_digest(std::uint64_t digest);

}  // namespace halobench::bench
