#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "halobench/deposit/detail/slice/direct.hpp"
#include "halobench/deposit/detail/slice/job.hpp"
#include "halobench/deposit/detail/slice/overlaps.hpp"
#include "halobench/platform/runner.hpp"

namespace halobench::detail {

/// A CPU's shortcut for exact sums of sparse particles. The sum of one term that is not faint is
/// that term. So a particle that shares no cell with another goes straight to the outputs, with the
/// bits that the grid of sums would give.
template <class Job>
class IsolatedParticles {
  using Physics = typename Job::Physics;
  using Sources = typename Job::Sources;
  static constexpr int order = Job::order;
  using Stencil = DirectStencil<Physics, order>;
  static constexpr int margin = Stencil::margin;
  static constexpr int width = Stencil::width;

 public:
  /// Keeps the isolated particles, and returns the others. Those have the same scales as all.
  Sources set_apart(const ExecutionSpace& space, const Sources& all) {
    entries_.clear();
    const int cells = all.locator.stored[0] * all.locator.stored[1];
    if (all.size() > cells / (width * width * cpu_tuning::slice_stencils_per_isolated)) return all;
    space.fence("halobench::deposit::isolated");
    overlaps_.resize(all.locator.stored);
    const bool is_sparse = enter(all);
    if (is_sparse) find_isolated(all);
    for (const Entry& entry : entries_) overlaps_.clear(entry.lowest);
    std::erase_if(entries_, [](const Entry& entry) { return !entry.is_isolated; });
    return is_sparse ? copy_others(all) : all;
  }

  void add_to_outputs(const Step& step, const Sources& all, const Planes<Physics>& planes) const {
    constexpr int per_thread = 128;
    constexpr int ahead = 4;
    const auto count = static_cast<int>(entries_.size());
    if (count == 0) return;
    step.for_each("halobench::deposit::isolated", (count - 1) / per_thread + 1, [&](int thread) {
      const Adder adder{all.physics, all.locator, planes, scales_};
      const int first = thread * per_thread;
      const int end = std::min(first + per_thread, count);
      for (int next = first; next < end + ahead; ++next) {
        if (next < end) adder.fetch(entries_[next]);
        if (next - ahead >= first) adder.add(entries_[next - ahead]);
      }
    });
  }

  [[nodiscard]] std::int64_t bytes() const {
    return overlaps_.bytes() + static_cast<std::int64_t>(entries_.capacity() * sizeof(Entry) +
                                                         others_.capacity() * sizeof(double));
  }

 private:
  using Scales = Kokkos::Array<Scale, Job::moment_count>;

  /// A particle that deposits.
  struct Entry {
    typename Job::Source source;
    int particle;
    int lowest;  ///< of the stored cells that it adds to
    bool is_isolated;
  };

  struct Adder {
    Physics physics;
    Locator locator;
    Planes<Physics> planes;
    Scales scales;

    KOKKOS_FORCEINLINE_FUNCTION void fetch(const Entry& entry) const {
      for (int j = 0; j < width; ++j) {
        const int row = entry.lowest + j * locator.stored[0];
        prefetch_planes(planes, row, row + width - 1);
      }
    }

    [[gnu::flatten]] void add(const Entry entry) const {
      const auto [u, v] = entry.source.position;
      const auto x = shape_weights<order>(u, locator.anchor(0, u, order));
      const auto y = shape_weights<order>(v, locator.anchor(1, v, order));
      const Scales own_scales = scales;  // a local copy, which no store can alias
      HALOBENCH_UNROLL
      for (int j = -margin; j <= order + margin; ++j) {
        HALOBENCH_UNROLL
        for (int i = -margin; i <= order + margin; ++i) {
          if ((i < 0 || i > order) && (j < 0 || j > order)) continue;
          const auto sums = [&](int m, int di, int dj) -> double {
            if (std::min(i + di, j + dj) < 0 || std::max(i + di, j + dj) > order) return 0;
            const double moment = entry.source.moments[m] * own_scales[m].factor();
            return own_scales[m].value_of(term_of(moment, x[i + di], y[j + dj]));
          };
          add_exact_gains(physics, planes, locator.inverse_cell_size,
                          entry.lowest + i + margin + (j + margin) * locator.stored[0], sums);
        }
      }
    }
  };

  /// Gives up, and returns false, once many particles overlap.
  bool enter(const Sources all) {
    const Locator& locator = all.locator;
    entries_.reserve(all.size());
    int overlapping = 0;
    for (int particle = 0; particle < all.size(); ++particle) {
      typename Job::Source source;
      if (!all.load(particle, source)) continue;
      const int i = Stencil::first_cell(locator, 0, source.position[0]);
      const int j = Stencil::first_cell(locator, 1, source.position[1]);
      entries_.push_back({source, particle, i + j * locator.stored[0], false});
      overlapping += overlaps_.add(entries_.back().lowest) ? 1 : 0;
      if (overlapping > chunk_size + particle / 3) return false;
    }
    return true;
  }

  /// The particle with the largest of each moment stays with the others, to give them its scale.
  void find_isolated(const Sources& all) {
    if (entries_.empty()) return;
    Job job{all, {}};
    Kokkos::Array<Entry*, Job::moment_count> largest;
    for (int m = 0; m < Job::moment_count; ++m) {
      const auto magnitude = [m](const Entry& entry) { return std::abs(entry.source.moments[m]); };
      largest[m] = &*std::ranges::max_element(entries_, {}, magnitude);
      scales_[m] = Scale(scale_exponent(magnitude(*largest[m])), all.size());
    }
    job.sink.scales = scales_;
    for (Entry& entry : entries_)
      entry.is_isolated = all_hold(!overlaps_.has(entry.lowest), !job.may_be_faint(entry.source));
    for (int m = 0; m < Job::moment_count; ++m) largest[m]->is_isolated = false;
  }

  Sources copy_others(const Sources& all) {
    Sources others = all;
    const std::int64_t count = others.particles.count -= std::ssize(entries_);
    others_.resize(count * Sources::array_count);
    int particle = 0;
    auto isolated = entries_.begin();
    for (std::int64_t at = 0; at < count; ++at, ++particle) {
      for (; isolated != entries_.end() && isolated->particle == particle; ++isolated) ++particle;
      std::int64_t to = at - count;
      all.for_each_array([&](const double* array) { others_[to += count] = array[particle]; });
    }
    // In the order of `for_each_array`.
    double* const copies = others_.data();
    others.particles = {count, copies, copies + count, copies + 2 * count};
    for (int a = 0; a < Physics::attribute_count; ++a)
      others.particles.attributes[a] = copies + (3 + a) * count;
    return others;
  }

  Overlaps<width> overlaps_;
  std::vector<Entry> entries_;
  std::vector<double> others_;
  Scales scales_;
};

}  // namespace halobench::detail
