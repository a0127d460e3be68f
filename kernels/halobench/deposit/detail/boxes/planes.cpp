#include "halobench/deposit/detail/boxes/planes.hpp"

#include <algorithm>
#include <bit>

#include "halobench/deposit/detail/shape.hpp"

namespace halobench::detail {
namespace {

/// Calls `visit(plane, box, i, j, count)` for the runs of points from (i, j) on. A GPU team takes a
/// plane, with a point to a thread. A CPU thread takes a plane, run by run, once `visit.prepare`
/// has seen those rows.
template <class Visit>
struct EachRun {
  const BoxPlane* planes;
  StoredBoxTable stored;
  Visit visit;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const BoxPlane plane = planes[team.league_rank()];
    const StoredBox box = stored(plane.box, plane.component);
    const std::int64_t nx = box.hi[0] - box.lo[0] + 1;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, nx * (box.hi[1] - box.lo[1] + 1)),
                         [&](std::int64_t at) {
                           visit(plane, box, box.lo[0] + static_cast<int>(at % nx),
                                 box.lo[1] + static_cast<int>(at / nx), 1);
                         });
  }

  void operator()(int number) const {
    const Visit own = visit;  // local copies, which no store can alias
    const BoxPlane plane = planes[number];
    const StoredBox box = stored(plane.box, plane.component);
    constexpr int points_ahead = 1024;
    const int rows = points_ahead / (box.hi[0] - box.lo[0] + 1) + 1;
    for (int first = box.lo[1]; first <= box.hi[1]; first += rows) {
      const int end = std::min(first + rows, box.hi[1] + 1);
      if (!own.prepare(plane, box, first, end - first)) continue;
      for (int j = first; j < end; ++j) {
        for (int i = box.lo[0]; i <= box.hi[0]; i += DirtyFlags::max_run) {
          own(plane, box, i, j, std::min(box.hi[0] + 1 - i, DirtyFlags::max_run));
        }
      }
    }
  }
};

template <class Visit>
void for_each_run(const char* label, const ExecutionSpace& space, Schedule schedule,
                  const DeviceArray<BoxPlane>& planes, const StoredBoxTable& stored,
                  const Visit& visit) {
  const EachRun<Visit> kernel{planes.data(), stored, visit};
  with_schedule(schedule, [&]<Schedule How>() {
    if constexpr (How == Schedule::gpu) {
      launch_teams(label, space, planes.extent_int(0), 256, 0, kernel);
    } else {
      Kokkos::parallel_for(label, Range(space, 0, planes.extent_int(0)), kernel);
    }
  });
}

struct Zero {
  FieldSink fields;

  static bool prepare(const auto& /*plane*/, const StoredBox& /*box*/, int /*j*/, int /*rows*/) {
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const BoxPlane& plane, const StoredBox& box, int i,
                                              int j, int count) const {
    double* const run = fields.place(plane.component, box.at(i, j, plane.k));
    for (int step = 0; step < count; ++step) run[step * box.stride[0]] = 0;
  }
};

struct Round {
  Zero zero;
  Rounding rounding;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const BoxPlane& plane, const StoredBox& box, int i,
                                              int j, int count) const {
    const ExactBoxSink& sink = rounding.sink;
    const StoredBox& exact = sink.stored(plane.box, plane.component);
    const std::int64_t first = exact.at(i, j, plane.k);
    if (rounding.is_first) zero(plane, box, i, j, count);
    double* const run = zero.fields.place(plane.component, box.at(i, j, plane.k));
    const Scale scale = pick(sink.scales, plane.component);
    const int first_valid = Kokkos::max(box.lo[0] + rounding.nghost[0] - i, 0);
    const int end_valid = Kokkos::min(box.hi[0] - rounding.nghost[0] + 1 - i, count);
    int unsettled = end_valid - first_valid;
    sink.dirty.for_each(first, count, [&](int step) {
      const FixedPoint sum = sink.sums[first + step];
      double& value = run[step * box.stride[0]];
      value = (rounding.is_first ? 0 : value) + scale.value_of(sum);
      unsettled -= all_hold(step >= first_valid, step < end_valid, !sum.is_faint()) ? 1 : 0;
      sink.sums[first + step] = {};
      sink.dirty.clear(first + step);
    });
    if (pick(rounding.is_watched, plane.component) && unsettled > 0 && is_valid(box, 1, j) &&
        is_valid(box, 2, plane.k)) {
      rounding.tally.note_faint();
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_valid(const StoredBox& box, int axis,
                                                          int index) const {
    return index >= box.lo[axis] + rounding.nghost[axis] &&
           index <= box.hi[axis] - rounding.nghost[axis];
  }

  /// For a CPU. Prefetches the dirty sums of some rows, and in a later band their points too.
  /// Returns whether the rows need a visit. It is a template, or nvcc would warn that it is unused.
  [[nodiscard]] bool prepare(const auto& plane, const StoredBox& box, int j, int rows) const {
    const ExactBoxSink& sink = rounding.sink;
    const StoredBox& exact = sink.stored(plane.box, plane.component);
    const std::int64_t first = exact.at(box.lo[0], j, plane.k);
    const auto width = static_cast<int>(exact.stride[1]);
    const int size = rows * width;
    bool is_needed = rounding.is_first;
    for (int from = 0; from < size; from += DirtyFlags::max_run) {
      const int count = std::min(size - from, DirtyFlags::max_run);
      std::uint64_t left = sink.dirty.bits(first + from, count);
      is_needed = is_needed || left != 0;
      // A sum whose lower neighbour is dirty mostly shares its cache line.
      for (left &= ~(left << 1) | 0x1111'1111'1111'1111; left != 0; left &= left - 1) {
        const int at = from + std::countr_zero(left);
        prefetch(&sink.sums[first + at]);
        if (rounding.is_first) continue;
        prefetch(zero.fields.place(plane.component,
                                   box.at(box.lo[0] + at % width, j + at / width, plane.k)));
      }
    }
    return is_needed;
  }
};

struct SumPatch {
  const OutsidePatch* patches;
  FieldSink fields;
  double* sums;

  KOKKOS_FUNCTION void operator()(int number) const {
    const OutsidePatch patch = patches[number];
    const StoredBox box = fields.stored(patch.box, patch.component);
    double sum = 0;
    for (int k = patch.lo[2]; k <= patch.hi[2]; ++k) {
      for (int j = patch.lo[1]; j <= patch.hi[1]; ++j) {
        for (int i = patch.lo[0]; i <= patch.hi[0]; ++i) {
          sum += *fields.place(patch.component, box.at(i, j, k));
        }
      }
    }
    sums[number] = sum;
  }
};

}  // namespace

void zero_planes(const ExecutionSpace& space, Schedule schedule,
                 const DeviceArray<BoxPlane>& planes, const FieldSink& fields) {
  for_each_run("halobench::deposit::zero", space, schedule, planes, fields.stored, Zero{fields});
}

void round_planes(const ExecutionSpace& space, Schedule schedule,
                  const DeviceArray<BoxPlane>& planes, const FieldSink& fields,
                  const Rounding& rounding) {
  for_each_run("halobench::deposit::round", space, schedule, planes, fields.stored,
               Round{{fields}, rounding});
}

void sum_patches(const ExecutionSpace& space, const DeviceArray<OutsidePatch>& patches,
                 const FieldSink& fields, double* sums) {
  Kokkos::parallel_for("halobench::deposit::outside", Range(space, 0, patches.extent_int(0)),
                       SumPatch{patches.data(), fields, sums});
}

}  // namespace halobench::detail
