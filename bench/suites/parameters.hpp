#pragma once

#include <string>
#include <vector>

#include "core/suite.hpp"
#include "halobench/platform/tuning.hpp"

// Parameters that several kinds have.
namespace halobench::bench {

inline Parameter repeats_parameter(int repeats) {
  return Parameter{
      "repeats", Type::integer, repeats, "Calls whose results are checked and compared", 1, 10'000}
      .affecting(Affects::sampling);
}

/// It takes the transports up to `last`.
inline Parameter transport_parameter(Transport last = Transport::in_place) {
  std::vector<std::string> names;
  for (int at = 0; at <= static_cast<int>(last); ++at)
    names.emplace_back(to_string(static_cast<Transport>(at)));
  return choice("transport", "How values travel between ranks", names).affecting(Affects::speed);
}

inline Parameter datatype_limit_parameter() {
  return Parameter{
      "datatype_seconds", Type::number, 10, "Time limit for the calls of a datatype path",
      0.000001,           1e6}
      .affecting(Affects::sampling);
}

inline constexpr const char* tuning_prefix = "gpu_";

/// Adds a parameter `gpu_NAME` for each of the library's tuning settings.
template <class Tuning>
std::vector<Parameter> with_tuning_parameters(std::vector<Parameter> parameters) {
  for (const auto& setting : Tuning::settings()) {
    const std::string help =
        setting.help + std::string(" (") + std::to_string(Tuning{}.*setting.member) + ')';
    const Parameter parameter{std::string(tuning_prefix) + setting.name,
                              Type::integer,
                              {},
                              help,
                              1.0 * setting.min,
                              1.0 * setting.max};
    parameters.push_back(parameter.naming().affecting(Affects::speed));
  }
  return parameters;
}

/// Throws InputError.
template <class Tuning>
Tuning read_tuning(const Workload& workload) {
  Tuning tuning;
  for (const auto& setting : Tuning::settings()) {
    int& value = tuning.*setting.member;
    value = workload.find<int>(std::string(tuning_prefix) + setting.name).value_or(value);
  }
  require_valid_tuning(tuning, tuning_prefix);
  return tuning;
}

}  // namespace halobench::bench
