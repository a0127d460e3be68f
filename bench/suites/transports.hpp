#pragma once

#include "core/suite.hpp"

// What the kinds that send messages share.
namespace halobench::bench {

/// It takes the transports up to `last`.
inline Parameter transport_parameter(Transport last) {
  Parameter parameter{"transport", Type::choice, "auto", "How values travel between ranks"};
  parameter.affects = Affects::speed;
  for (int at = 0; at <= static_cast<int>(last); ++at) {
    parameter.choices.emplace_back(to_string(static_cast<Transport>(at)));
  }
  return parameter;
}

inline Transport transport_of(const Json& parameters) {
  return choice_of<Transport>(transport_parameter(Transport::in_place).choices,
                              parameters["transport"]);
}

inline Parameter datatype_limit_parameter() {
  return {.name = "datatype_seconds",
          .type = Type::number,
          .default_value = 10,
          .help = "Time limit for the calls of a datatype path",
          .min = 0.000001,
          .max = 1e6,
          .affects = Affects::sampling};
}

}  // namespace halobench::bench
