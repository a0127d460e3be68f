#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "halobench/platform/tuning.hpp"

// A parameter `gpu_NAME` for each of the library's tuning settings.
namespace halobench::bench {

inline constexpr const char* tuning_prefix = "gpu_";

template <class Tuning>
std::vector<Parameter> with_tuning_parameters(std::vector<Parameter> parameters) {
  for (const auto& setting : Tuning::settings()) {
    parameters.push_back({.name = std::string(tuning_prefix) + setting.name,
                          .type = Type::integer,
                          .default_value = nullptr,
                          .help = fmt::format("{} ({})", setting.help, Tuning{}.*setting.member),
                          .min = static_cast<double>(setting.min),
                          .max = static_cast<double>(setting.max),
                          .names_case = true,
                          .affects = Affects::speed});
  }
  return parameters;
}

/// Throws InputError.
template <class Tuning>
Tuning read_tuning(const Json& parameters) {
  Tuning tuning;
  for (const auto& setting : Tuning::settings()) {
    int& value = tuning.*setting.member;
    value = parameters.value(std::string(tuning_prefix) + setting.name, value);
  }
  require_valid_tuning(tuning, tuning_prefix);
  return tuning;
}

}  // namespace halobench::bench
