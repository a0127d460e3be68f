#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "halobench/binning/binner.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/spaces.hpp"
#include "suites/agents/rules.hpp"
#include "suites/parameters.hpp"

// What the kinds `binning` and `assignment` share.
namespace halobench::bench {

inline std::vector<Parameter> with_population(std::vector<Parameter> own) {
  own.insert(own.begin(), {Parameter{"communities", Type::integer, 1000,
                                     "Bins, each with its schools", 1, max_bins}
                               .naming(),
                           Parameter{"agents",
                                     Type::integer,
                                     {},
                                     "In all; without it, 2000 for each community",
                                     0,
                                     max_binned_items}
                               .naming(),
                           repeats_parameter(5)});
  return own;
}

/// Throws InputError.
inline Population read_population(const Workload& workload) {
  constexpr std::int64_t agents_per_community = 2000;
  const int communities = workload.get<int>("communities");
  const auto agents =
      workload.find<std::int64_t>("agents").value_or(communities * agents_per_community);
  if (agents > max_binned_items) {
    throw InputError("communities: they make over " + std::to_string(max_binned_items) +
                     " agents; use fewer, or give agents");
  }
  return {communities, static_cast<int>(agents)};
}

struct AgentBytes {
  int useful;
  int device;  ///< with the most demanding workspace
  int host;    ///< for the check
};

inline Footprint agents_footprint(const Workload& workload, const AgentBytes& each) {
  constexpr std::int64_t bytes_per_community = 48;
  const Population all = read_population(workload);
  const std::int64_t agents = all.agents;
  return {.device_bytes = agents * each.device + all.communities * bytes_per_community,
          .host_bytes = agents * each.host + all.communities * bytes_per_community,
          .staging_bytes = 2 * agents * each.useful,
          .values = agents};
}

/// How a call's output compares with the serial loop's.
struct AgentOutcome {
  std::uint64_t digest = 0;
  std::string fault;  ///< what no order of the agents could have given; empty if nothing
  std::int64_t agents_that_differ = 0;
  std::int64_t picks_that_differ = 0;  ///< binning only
  std::int64_t quota_excess = 0;       ///< assignment only
};

/// The largest differences over a variant's repeats.
class WorstOutcome : public AgentOutcome {
 public:
  WorstOutcome(const Workload& workload, const Variant& variant, const AgentBytes& each)
      : variant_(variant), useful_bytes_(1.0 * read_population(workload).agents * each.useful) {}

  /// A difference that the variant is known for is its finding. Any other is a fault.
  Verdict add(const AgentOutcome& outcome) {
    agents_that_differ = std::max(agents_that_differ, outcome.agents_that_differ);
    picks_that_differ = std::max(picks_that_differ, outcome.picks_that_differ);
    quota_excess = std::max(quota_excess, outcome.quota_excess);
    Verdict verdict{
        outcome.digest, outcome.fault, useful_bytes_, {{"agents_that_differ", agents_that_differ}}};
    if (agents_that_differ == 0) return verdict;
    verdict.finding =
        std::to_string(agents_that_differ) + " agents are not where the serial loop puts them";
    if (quota_excess > 0)
      verdict.finding +=
          ", and schools have " + std::to_string(quota_excess) + " teachers too many";
    const bool is_known =
        variant_.name == "racy" || (variant_.name == "ticket" && quota_excess == 0);
    if (verdict.fault.empty() && !is_known) verdict.fault = verdict.finding;
    return verdict;
  }

 private:
  const Variant& variant_;
  double useful_bytes_;
};

enum class AssignmentMethod : std::uint8_t { managed_serial, copy_serial, racy, ticket, exact };

/// The arrays of an assignment, all in one kind of memory.
struct Roster {
  Population all;
  const int* is_eligible;
  const int* work;
  const int* quotas;  ///< for each community, each school
  int* school;        ///< from 1; 0 for an agent who does not teach
  int* workgroup;
};

/// One way to assign the teachers. It keeps its workspace between calls.
class Assigner {
 public:
  virtual ~Assigner() = default;

  /// Complete once `space` is fenced. `roster` is on the device; for managed_serial, it is managed.
  virtual void run(const ExecutionSpace& space, const Roster& roster) = 0;
};

std::unique_ptr<Assigner> make_assigner(AssignmentMethod method);

}  // namespace halobench::bench
