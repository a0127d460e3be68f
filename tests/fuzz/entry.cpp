// libFuzzer's entry. READER names the reader: config, set, boxes or result.
#include <cstdint>
#include <cstdlib>

#include "halobench/input_error.hpp"
#include "readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const name = std::getenv("READER");
  try {
    halobench::bench::readers().at(name == nullptr ? "config" : name)({data, size});
  } catch (const halobench::InputError&) {
    return 0;
  }
  return 0;
}
