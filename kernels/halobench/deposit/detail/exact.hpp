#pragma once

#include <mpi.h>

#include <cstdint>
#include <utility>

#include "halobench/deposit/detail/bands.hpp"
#include "halobench/deposit/detail/tiled.hpp"
#include "halobench/platform/runner.hpp"

namespace halobench::detail {

/// The engine with exact sums. Their scale follows from the largest moments, which only a pass over
/// the particles can tell. So a call tries the last call's scale, and sums again if that was not
/// the right one. The result never depends on earlier calls.
template <class Kernel, Schedule How>
class ExactTiled {
  using Job = typename Kernel::Job;
  using Sources = typename Job::Sources;
  using Scales = Kokkos::Array<Scale, Job::moment_count>;

 public:
  /// The ranks of `comm`, if there is one, sum into one grid.
  ExactTiled(Tiled<Kernel, How> tiled, MPI_Comm comm) : tiled_(std::move(tiled)), comm_(comm) {}

  /// Collective. The outputs are complete once the step's space is fenced. Of the grid,
  /// - `open(scales)` gives a sink of zeros;
  /// - `round_first(sink)` puts its sums in the outputs, and returns whether residuals may matter;
  /// - `round_further(sink, has_sums)` adds those of a later band.
  template <class Grid>
  DepositCounts run(const Step& step, const Tally& tally, Sources sources, Grid grid) {
    const std::int64_t terms = Job::terms_per_cell * total_of(sources.size());
    std::uint8_t* const faint_chunks = clear_faint_chunks(step.space, sources.size());
    for (;;) {
      sources.tally = tally.restart(step.space);
      const Job job{sources, grid.open(scales_)};
      tiled_.sum(step.space, job, faint_chunks);
      const DepositCounts counts = tally.collect(step.space, comm_);
      if (update_scales(tally, terms)) continue;
      if (grid.round_first(job.sink)) add_residuals(step, tally, sources, grid, terms);
      return counts;
    }
  }

  void only_bin(const ExecutionSpace& space, const Sources& sources) {
    tiled_.only_bin(space, {sources, {}}, clear_faint_chunks(space, sources.size()));
  }

  [[nodiscard]] std::int64_t bytes() const { return tiled_.bytes() + faint_chunks_.bytes(); }

 private:
  [[nodiscard]] std::int64_t total_of(std::int64_t count) const {
    if (comm_ != MPI_COMM_NULL) MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT64_T, MPI_SUM, comm_);
    return count;
  }

  std::uint8_t* clear_faint_chunks(const ExecutionSpace& space, int particles) {
    return faint_chunks_.filled(space, particles / chunk_size + 1, 0);
  }

  /// Returns whether any scale changed. A moment that was zero throughout is right at any scale.
  bool update_scales(const Tally& tally, std::int64_t terms) {
    bool has_changed = false;
    for (int m = 0; m < Job::moment_count; ++m) {
      const int exponent = tally.largest_exponent(m);
      const Scale scale(exponent, terms);
      if (exponent == 0 || scale == scales_[m]) continue;
      scales_[m] = scale;
      has_changed = true;
    }
    return has_changed;
  }

  template <class Grid>
  void add_residuals(const Step& step, const Tally& tally, Sources sources, Grid& grid,
                     std::int64_t terms) const {
    Kokkos::Array<Band, Job::moment_count> bands;
    for (int m = 0; m < Job::moment_count; ++m) bands[m] = Band::after(scales_[m], terms);
    for (bool has_more = true; has_more;) {
      Scales scales;
      for (int m = 0; m < Job::moment_count; ++m) scales[m] = bands[m].scale;
      sources.tally = tally.restart(step.space);
      const AddResiduals<Job, How> add{{sources, grid.open(scales)}, bands, faint_chunks_.data()};
      step.for_each("halobench::deposit::residuals", add.threads(), add);
      tally.collect(step.space, comm_);
      grid.round_further(add.job.sink, tally.met_faint());
      has_more = false;
      for (int m = 0; m < Job::moment_count; ++m) {
        has_more = has_more || tally.largest_exponent(m) != 0;
        bands[m] = bands[m].next(tally.largest_exponent(m), terms);
      }
    }
  }

  Tiled<Kernel, How> tiled_;
  MPI_Comm comm_;
  Scales scales_;
  /// A byte for each chunk, set if it may hold a faint particle.
  Workspace<std::uint8_t> faint_chunks_{"halobench::deposit::faint_chunks"};
};

}  // namespace halobench::detail
