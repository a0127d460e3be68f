#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "halobench/binning/method.hpp"

namespace halobench::bench {

/// The agents of the binning and assignment kinds. docs/memory.md defines them.
struct Population {
  int communities = 1;
  int agents = 0;
};

enum class BinKey : std::uint8_t { home, work, random };
enum class AssignmentMethod : std::uint8_t { managed_serial, copy_serial, racy, ticket, exact };

/// How a call's output compares with the serial loop's.
struct AgentOutcome {
  std::uint64_t digest = 0;
  std::string fault;  ///< what no order of the agents could have given; empty if nothing
  std::int64_t agents_that_differ = 0;
  std::int64_t picks_that_differ = 0;  ///< binning only
  std::int64_t quota_excess = 0;       ///< assignment only
};

/// One variant of either kind, set up.
class AgentMethod {
 public:
  virtual ~AgentMethod() = default;

  /// Complete when it returns, with the output on the device.
  virtual void run() = 0;
  /// Makes a call, from an output that is all wrong.
  virtual AgentOutcome run_and_inspect() = 0;
};

/// A case's inputs and serial result, which all its variants share. Kokkos must be initialized.
class AgentBench {
 public:
  virtual ~AgentBench() = default;

  /// `method` is a value of the kind's enum. The bench must outlive the result.
  virtual std::unique_ptr<AgentMethod> make_method(int method) = 0;
};

std::unique_ptr<AgentBench> make_binning_bench(const Population& population, BinKey key);
std::unique_ptr<AgentBench> make_assignment_bench(const Population& population, int max_quota,
                                                  bool oversubscribes);

}  // namespace halobench::bench
