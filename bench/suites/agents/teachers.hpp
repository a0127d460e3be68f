#pragma once

#include <memory>

#include "halobench/platform/spaces.hpp"
#include "suites/agents/rules.hpp"

namespace halobench::bench {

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
