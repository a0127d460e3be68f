#pragma once

#include <optional>

#include "config/config.hpp"
#include "run/timing.hpp"

namespace halobench::bench {

/// The fields of a result record that say which case it is.
Json identify(const Case& one);
/// Those, and which variant.
Json start_record(const Case& one, const Variant& variant);

/// Takes a variant from set-up through its check to its timing.
class Recorder {
 public:
  /// Without a copy bandwidth, it only checks.
  Recorder(const Ranks& world, const Fabric& fabric, Timer& timer,
           std::optional<double> copy_bandwidth)
      : world_(world), fabric_(fabric), timer_(timer), copy_bandwidth_(copy_bandwidth) {}

  /// The result record. A variant of ours that is wrong gets no time. Collective.
  Json record(const Case& one, const Variant& variant, Workload& workload, TimingOptions options);

 private:
  const Ranks& world_;
  Fabric fabric_;
  Timer& timer_;
  std::optional<double> copy_bandwidth_;
};

}  // namespace halobench::bench
