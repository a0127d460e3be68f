#pragma once

#include <cstdint>
#include <memory>

#include "halobench/memory/design.hpp"

namespace halobench::bench {

/// The pipeline in one design. Kokkos must be initialized.
class VectorsBench {
 public:
  /// Since the bench was made.
  struct Totals {
    std::int64_t allocations = 0;
    std::int64_t bytes_copied = 0;
    double pool_over_peak = 0;  ///< what the fuller pool holds, over the most it had in use
  };

  VectorsBench(const VectorDesign& design, int n_tri, bool oversubscribes);
  ~VectorsBench();
  VectorsBench(const VectorsBench&) = delete;
  VectorsBench& operator=(const VectorsBench&) = delete;

  static std::uint64_t expected_checksum(int n_tri);

  void load_input();
  /// Returns the checksum. Complete when it returns.
  std::uint64_t run();

  [[nodiscard]] Totals totals() const;
  [[nodiscard]] Crossovers crossovers() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::bench
