#include "core/suite.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace halobench::bench {
namespace {

std::list<Suite>& registry() {
  static std::list<Suite> all;
  return all;
}

std::vector<Parameter> common_parameters() {
  std::vector<Parameter> parameters{
      {"ranks", Type::integer, nullptr, "Run only on this many ranks; a list is an axis", 1,
       max_ranks},
      {.name = "scaling",
       .type = Type::choice,
       .default_value = nullptr,
       .help = "Show parallel efficiency; under weak, the size is that of one rank",
       .choices = {"strong", "weak"},
       .names_case = true},
      {"calls", Type::integer, nullptr, "Timed calls; without it, enough for a steady median", 1,
       1e7},
      {"max_seconds", Type::number, 1, "Time limit for sampling a variant without calls", 0.001,
       3600},
      {"batch", Type::integer, 1, "Calls before each fence", 1, 1e6},
      {"cache",
       Type::choice,
       "warm",
       "Cold evicts the caches before each batch",
       0,
       0,
       {"warm", "cold"}},
  };
  for (Parameter& parameter : parameters) {
    if (parameter.name == "calls" || parameter.name == "max_seconds")
      parameter.affects = Affects::sampling;
  }
  return parameters;
}

}  // namespace

std::string format_digest(std::uint64_t digest) {
  return fmt::format("{:016x}", digest);
}

std::string digest_of_bytes(const std::string& bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return format_digest(hash);
}

std::optional<std::string> one_device_skip_reason(int ranks) {
  if (ranks == 1) return std::nullopt;
  return "this kind uses one device; run it on one rank";
}

bool register_suite(Suite suite) {
  std::ranges::move(common_parameters(), std::back_inserter(suite.parameters));
  registry().push_back(std::move(suite));
  registry().sort([](const Suite& a, const Suite& b) { return a.kind < b.kind; });
  return true;
}

const std::list<Suite>& suites() {
  return registry();
}

}  // namespace halobench::bench
