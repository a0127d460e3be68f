#include "halobench/halo/detail/partition.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace halobench::detail {
namespace {

/// Slices along z, each slice along y, each bar along x. Only the boxes in a slice cut it further.
class Sweep {
 public:
  Sweep(std::span<const Box> boxes, const CellVisitor& visit) : boxes_(boxes), visit_(visit) {}

  void slice(int axis, std::span<const int> present) {
    std::vector<int>& cuts = cuts_[axis];
    cuts.clear();
    for (const int box : present) {
      cuts.push_back(boxes_[box].lo[axis]);
      cuts.push_back(boxes_[box].hi[axis] + 1);
    }
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());

    std::vector<int>& inside = inside_[axis];
    for (std::size_t next = 1; next < cuts.size(); ++next) {
      const int lo = cuts[next - 1];
      inside.clear();
      std::ranges::copy_if(present, std::back_inserter(inside), [&](int box) {
        return boxes_[box].lo[axis] <= lo && lo <= boxes_[box].hi[axis];
      });
      if (inside.empty()) continue;
      cell_.lo[axis] = lo;
      cell_.hi[axis] = cuts[next] - 1;
      if (axis == 0) {
        visit_(cell_, inside);
      } else {
        slice(axis - 1, inside);
      }
    }
  }

 private:
  std::span<const Box> boxes_;
  const CellVisitor& visit_;
  Box cell_;
  std::array<std::vector<int>, 3> cuts_;
  std::array<std::vector<int>, 3> inside_;
};

}  // namespace

void partition(std::span<const Box> boxes, const CellVisitor& visit) {
  std::vector<int> all(boxes.size());
  std::iota(all.begin(), all.end(), 0);
  Sweep(boxes, visit).slice(2, all);
}

}  // namespace halobench::detail
