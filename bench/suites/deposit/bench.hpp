#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "suites/deposit/problem.hpp"

namespace halobench::bench {

/// What a call on an empty grid gave.
struct DepositOutcome {
  std::uint64_t digest = 0;
  std::string fault;  ///< empty if the output is right
  std::int64_t rejected = 0;
  std::int64_t cells_reached = 0;  ///< by some stencil, in the reference
};

/// A case's inputs, outputs and reference, which all its variants share. Kokkos must be
/// initialized.
class DepositBench {
 public:
  explicit DepositBench(const DepositProblem& problem);
  ~DepositBench();
  DepositBench(const DepositBench&) = delete;
  DepositBench& operator=(const DepositBench&) = delete;

  /// The largest that `shared` can have on this device.
  static int largest_tile_size(const DepositProblem& problem);

  /// Replaces the method, and empties the grid.
  void use(DepositMethod method);
  void empty_grid();
  /// Complete when it returns.
  void run();
  void bin();
  void fence();

  /// Of the one `run` since the grid was emptied.
  [[nodiscard]] DepositOutcome inspect() const;
  [[nodiscard]] bool is_grid_finite() const;
  [[nodiscard]] std::int64_t workspace_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::bench
