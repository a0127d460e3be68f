#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "halobench/deposit/detail/scale.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/deposit/detail/tile_bins.hpp"

// Rounding a faint term to whole quanta leaves a residual. Further passes sum those, in bands of
// ever smaller quanta, until nothing is left.
namespace halobench::detail {

/// One moment's part in a further pass.
struct Band {
  /// Terms are multiplied by this power of two. It is the first band's factor if that is above 1,
  /// so a term has the same digits as it had there, and else 1, so that none underflows.
  double lift = 1;
  double last_factor = 1;  ///< of the band before, for lifted terms
  Scale scale;

  /// The band after the first, which had `first` as its scale.
  static Band after(const Scale& first, std::int64_t terms) {
    const double lift = std::max(first.factor(), 1.0);
    const double factor = first.factor() / lift;
    return {lift, factor, Scale(biased_exponent(0x1p-100 / factor), terms, lift)};
  }

  /// The next band that has something to sum. `exponent` is that of the largest residual left.
  [[nodiscard]] Band next(int exponent, std::int64_t terms) const {
    if (exponent == 0) return {lift, scale.factor(), scale};
    return {lift, scale.factor(), Scale(exponent, terms, lift)};
  }

  /// What is left of a term after it is rounded to the quanta of a scale with this `factor`. Each
  /// band's quantum divides those before it, so only the last one matters.
  KOKKOS_FORCEINLINE_FUNCTION static double residual(double term, double factor) {
    const double scaled = Kokkos::abs(term) * factor;
    if (scaled >= faint_bound) return 0;
    const double rounded = (scaled + faint_bound) - faint_bound;
    if (rounded == 0) return term;
    return (term > 0 ? scaled - rounded : rounded - scaled) / factor;
  }
};

/// Adds one band of the residuals, and notes the largest that it leaves. It reads only the chunks
/// that the first pass marked. A CPU thread takes a chunk, and a GPU thread a particle.
template <class Job, Schedule How>
struct AddResiduals {
  static constexpr int per_thread = How == Schedule::gpu ? 1 : chunk_size;

  Job job;
  Kokkos::Array<Band, Job::moment_count> bands;
  const std::uint8_t* faint_chunks;

  [[nodiscard]] int threads() const { return (job.sources.size() + per_thread - 1) / per_thread; }

  KOKKOS_FUNCTION void operator()(int thread) const {
    const int first = thread * per_thread;
    if (faint_chunks[first / chunk_size] == 0) return;
    const AddResiduals own = *this;  // a local copy, which no store can alias
    if constexpr (How == Schedule::gpu) {
      own.for_each_residual(first, [&](int m, std::int64_t at, const FixedPoint& more) {
        own.job.sink.add_atomically(m, at, more);
      });
    } else {
      KOKKOS_IF_ON_HOST((own.add_chunk(first);))
    }
  }

  /// Holds the adds back, as each atomic would else wait for its own cache miss.
  void add_chunk(int first) const {
    struct Add {
      FixedPoint more;
      std::int64_t at;
      int moment;
    };
    constexpr int most = 64;
    std::array<Add, most> adds;
    int count = 0;
    const auto flush = [&] {
      for (int at = 0; at < count; ++at) {
        job.sink.add_atomically(adds[at].moment, adds[at].at, adds[at].more);
      }
      count = 0;
    };
    const int end = std::min(first + per_thread, job.sources.size());
    for (int particle = first; particle < end; ++particle) {
      for_each_residual(particle, [&](int m, std::int64_t at, const FixedPoint& more) {
        prefetch(job.sink.place(m, at));
        adds[count++] = {more, at, m};
        if (count == most) flush();
      });
    }
    flush();
  }

  /// Calls `visit(moment, cell, quanta)`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_residual(int particle, Visit visit) const {
    job.for_each_faint_term(particle, bands, [&](int m, std::int64_t at, double term) {
      const Band& band = bands[m];
      const double residual = Band::residual(term, band.last_factor);
      if (residual == 0) return;
      visit(m, at, FixedPoint::of_term(residual * band.scale.factor()));
      const TallyView& tally = job.sources.tally;
      tally.note_faint();
      tally.note_magnitude(m, Kokkos::abs(Band::residual(residual, band.scale.factor())));
    });
  }
};

}  // namespace halobench::detail
