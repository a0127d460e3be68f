#pragma once

#include "core/suite.hpp"

// What the kinds that send messages share.
namespace halobench::bench {

/// It takes the transports up to `last`.
inline Parameter transport_parameter(Transport last) {
  Parameter parameter{"transport", Type::choice, "auto", "How values travel between ranks"};
  parameter.changes_problem = false;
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
  return {"datatype_seconds", Type::number, 10, "Time limit for the calls of a datatype path",
          0.000001,           1e6};
}

}  // namespace halobench::bench
