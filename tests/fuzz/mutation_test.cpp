#include <gtest/gtest.h>

#include <random>

#include "core/files.hpp"
#include "halobench/input_error.hpp"
#include "readers.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

bool is_accepted(const std::string& reader, const std::string& text) {
  try {
    readers().at(reader)(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Swaps a word or number for another piece of the text, or for an awkward one.
std::string mutate(std::string text, std::mt19937& dice) {
  constexpr std::array awkward{"0",  "-1", "1e308", "2147483648", "null",
                               "[]", "{}", "\"\"",  "true"};
  const auto token = [&] {
    constexpr const char* marks = " ,:=()[]{}\n";
    const std::size_t start = text.find_last_of(marks, dice() % text.size()) + 1;
    return std::pair{start, text.find_first_of(marks, start) - start};
  };
  const auto [start, length] = token();
  const auto [other, other_length] = token();
  return text.replace(
      start, length,
      dice() % 2 == 0 ? awkward.at(dice() % awkward.size()) : text.substr(other, other_length));
}

// What libFuzzer finds goes among the seeds. Those named refused-* must be.
TEST(Readers, TakeOrRefuseTheirSeedsAndMutationsOfThem) {
  for (const auto& [reader, read] : readers()) {
    int refusals = 0;
    for (const auto& seed :
         fs::directory_iterator(fs::path(__FILE__).parent_path() / "seeds" / reader)) {
      const std::string text = read_file(seed, 1);
      EXPECT_NE(is_accepted(reader, text), seed.path().filename().string().starts_with("refused-"))
          << seed;
      std::mt19937 dice(text.size());
      for (int round = 0; round < 200; ++round)
        refusals += is_accepted(reader, mutate(text, dice)) ? 0 : 1;
    }
    EXPECT_GT(refusals, 20) << reader;
  }
}

}  // namespace
}  // namespace halobench::bench
