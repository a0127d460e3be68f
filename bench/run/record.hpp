#pragma once

#include <optional>

#include "config/config.hpp"
#include "profile/trace.hpp"
#include "results/result.hpp"
#include "run/timing.hpp"

namespace halobench::bench {

KindInfo describe_kind(const Suite& suite);
CaseId identify(const Case& one);
/// With no more than the config says of it.
Record start_record(const Case& one, const Variant& variant);
Record skipped_record(const Case& one, const Variant& variant, const std::string& reason);

struct RecordOptions {
  std::optional<double> copy_bandwidth;  ///< none: nothing is timed
  bool profiles = false;
  Trace* trace = nullptr;
};

/// Takes a variant from set-up through its check to its timing and profile.
class Recorder {
 public:
  Recorder(const Ranks& world, const TransportSupport& support, Timer& timer,
           const RecordOptions& options)
      : world_(world), support_(support), timer_(timer), options_(options) {}

  /// The result record. A variant of ours that is wrong gets no time. A peer that throws is
  /// skipped, where all ranks know of it. Collective.
  Record record(const Case& one, const Variant& variant, Workload& workload,
                const TimingOptions& timing);

 private:
  void run_variant(const Case& one, const Variant& variant, Workload& workload,
                   const TimingOptions& timing, Record& record);
  void time(const std::string& id, const Trial& trial, TimingOptions options, Record& record);

  const Ranks& world_;
  TransportSupport support_;
  Timer& timer_;
  RecordOptions options_;
};

}  // namespace halobench::bench
