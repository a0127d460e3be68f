#pragma once

#include <cstdint>
#include <memory>

#include "core/ranks.hpp"
#include "halobench/phase_observer.hpp"
#include "halobench/stencil/lines.hpp"

namespace halobench::bench {

/// What one rank found.
struct LineFindings {
  std::uint64_t digest = 0;
  std::uint64_t wrong_ghosts = 0;
  double largest_error = 0;  ///< against the analytic derivative; infinite if a value is NaN
};

/// The solver, on lines that each hold a sine of their own amplitude and phase over [0, 2 pi).
class LineBench {
 public:
  /// Ghosts and output start as NaN. Collective.
  LineBench(const LineOptions& options, const Ranks& ranks);
  ~LineBench();

  /// Collective.
  void run(const PhaseObserver& observer);
  void fence();
  [[nodiscard]] LineFindings inspect() const;
  [[nodiscard]] Transport transport() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::bench
