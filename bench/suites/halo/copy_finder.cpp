#include "suites/halo/copy_finder.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/hash.hpp"

namespace halobench::bench {
namespace {

using Cuts = std::array<std::vector<int>, 3>;

double count_bins(const Cuts& cuts) {
  double bins = 1;
  for (const auto& along_axis : cuts) bins *= static_cast<double>(along_axis.size() + 1);
  return bins;
}

/// At every face of the stored points; or, if that makes too many bins, at only some.
Cuts choose_cuts(const CopyFinder& finder, const std::vector<Patch>& patches) {
  Cuts cuts;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<int>& list = cuts[axis];
    for (const Patch& patch : patches) {
      list.push_back(finder.wrap(axis, patch.lo[axis] - finder.nghost[axis]));
      list.push_back(finder.wrap(axis, patch.hi[axis] + finder.nghost[axis] + 1));
    }
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  }
  while (count_bins(cuts) > 8.0 * static_cast<double>(patches.size()) + 65536) {
    std::vector<int>& longest = *std::ranges::max_element(cuts, {}, &std::vector<int>::size);
    for (std::size_t at = 1; at < longest.size(); at += 2) longest[at / 2] = longest[at];
    longest.resize(longest.size() / 2);
  }
  return cuts;
}

template <class Visit>
void for_each_bin(const CopyFinder& finder, const Cuts& cuts, const Patch& patch, Visit visit) {
  std::array<std::int64_t, 3> size{};
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> last{};  // past `size` where the patch wraps round
  for (int axis = 0; axis < 3; ++axis) {
    const int count = static_cast<int>(cuts[axis].size());
    const int lo = patch.lo[axis] - finder.nghost[axis];
    const int hi = patch.hi[axis] + finder.nghost[axis];
    const bool wraps = finder.wrap(axis, hi) - finder.wrap(axis, lo) != hi - lo;
    size[axis] = count + 1;
    first[axis] = CopyFinder::cuts_up_to(cuts[axis].data(), count, finder.wrap(axis, lo));
    last[axis] = CopyFinder::cuts_up_to(cuts[axis].data(), count, finder.wrap(axis, hi));
    if (wraps) last[axis] = std::min(last[axis] + size[axis], first[axis] + count);
    if (wraps && hi - lo >= finder.period[axis]) last[axis] = first[axis] + count;
  }
  for (std::int64_t k = first[2]; k <= last[2]; ++k) {
    for (std::int64_t j = first[1]; j <= last[1]; ++j) {
      for (std::int64_t i = first[0]; i <= last[0]; ++i) {
        visit(i % size[0] + size[0] * (j % size[1] + size[1] * (k % size[2])));
      }
    }
  }
}

}  // namespace

CopyFinder::CopyFinder(const ExecutionSpace& space, const FieldShape& shape)
    : nghost(to_point(shape.options().nghost)) {
  const Domain& domain = shape.layout().domain();
  domain_lo = to_point(domain.lo);
  for (int axis = 0; axis < 3; ++axis)
    period[axis] = domain.periodic[axis] ? domain.n_cell[axis] : 0;
  std::vector<Patch> all;
  for (const Box& box : shape.layout().boxes()) {
    Patch patch{to_point(box.lo), to_point(box.hi),
                extend_hash(0, box.lo[0], box.lo[1], box.lo[2])};
    for (int axis = 0; axis < 3; ++axis) patch.hi[axis] += shape.options().nodal[axis] ? 1 : 0;
    all.push_back(patch);
  }

  const Cuts chosen = choose_cuts(*this, all);
  std::vector<std::int64_t> starts(static_cast<std::size_t>(count_bins(chosen)) + 1);
  for (const Patch& patch : all) {
    for_each_bin(*this, chosen, patch, [&](std::int64_t bin) { ++starts[bin]; });
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> members(starts.back());
  for (int patch = static_cast<int>(all.size()) - 1; patch >= 0; --patch) {
    for_each_bin(*this, chosen, all[patch],
                 [&](std::int64_t bin) { members[--starts[bin]] = patch; });
  }

  patches = upload(space, "halobench::check::patches", all);
  for (int axis = 0; axis < 3; ++axis)
    cuts[axis] = upload(space, "halobench::check::cuts", chosen[axis]);
  bin_starts = upload(space, "halobench::check::bin_starts", starts);
  bin_patches = upload(space, "halobench::check::bin_patches", members);
}

}  // namespace halobench::bench
