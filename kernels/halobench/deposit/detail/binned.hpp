#pragma once

#include <cstdint>

#include "halobench/deposit/detail/tile_bins.hpp"
#include "halobench/grid/detail/dirty_flags.hpp"

namespace halobench::detail {

/// The particles by tile, as the kernels that sum a task see them. A `Job` has the `sources` of one
/// call and the `sink` of their sums. Every method here is compiled once for each sink, as callers
/// with different floating-point flags must not share one.
template <class Job>
struct Binned : Job {
  using Source = typename Job::Source;

  typename Job::Tiling tiling;
  std::uint8_t* faint_chunks = nullptr;  ///< for exact sums
  const Task* tasks = nullptr;
  Piece* pieces = nullptr;
  Source* copies = nullptr;

  /// Marks the chunk of `particle` for further passes if one of its `lanes` may be faint.
  /// `source_of(lane)` gives them. Within the loop that loads them, this would not vectorize.
  template <class SourceOf>
  KOKKOS_FORCEINLINE_FUNCTION void note_faint([[maybe_unused]] int particle,
                                              [[maybe_unused]] int lanes,
                                              [[maybe_unused]] SourceOf source_of) const {
    if constexpr (Job::Sink::is_scaled) {
      int faint = 0;
      for (int lane = 0; lane < lanes; ++lane) faint += this->may_be_faint(source_of(lane)) ? 1 : 0;
      if (faint == 0) return;
      DirtyFlags{faint_chunks}.set(particle / chunk_size);
      this->sources.tally.note_faint();
    }
  }

  /// Loads one particle, and does all the counting for it. Returns whether it deposits.
  KOKKOS_FORCEINLINE_FUNCTION bool take(int particle, Source& source) const {
    if (!this->sources.load(particle, source)) {
      this->sources.count_refusal(particle);
      return false;
    }
    note_faint(particle, 1, [&](int /*lane*/) { return source; });
    return true;
  }

  /// Counts the particle if it does not deposit.
  KOKKOS_FUNCTION void count(int particle) const {
    Source source;
    if (!this->sources.load(particle, source)) this->sources.count_refusal(particle);
  }
};

}  // namespace halobench::detail
