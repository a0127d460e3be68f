#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halobench/grid/box.hpp"
#include "halobench/grid/detail/box_tree.hpp"

namespace halobench {

inline constexpr int max_cells_per_side = 1 << 29;
inline constexpr int max_boxes = 1 << 21;

/// `n_cell` cells from `lo` on. Leave out the last one or two entries of `n_cell` for a 2D or 1D
/// domain, whose boxes have index 0 in the missing directions.
struct Domain {
  Index3 n_cell{};
  Flags3 periodic{true, true, true};
  Index3 lo{};

  bool operator==(const Domain&) const = default;

  [[nodiscard]] int dimensions() const {
    return n_cell[2] != 0 ? 3 : 1 + static_cast<int>(n_cell[1] != 0);
  }
  /// Throws InputError if it has no cells, or an index beyond `max_cells_per_side`.
  [[nodiscard]] Box cells() const;
  /// The distance between two images along `axis`, or 0 if there are none.
  [[nodiscard]] int period(int axis) const { return periodic[axis] ? n_cell[axis] : 0; }
};

/// Splits a domain as AMReX's `BoxArray::maxSize` does. Boxes are numbered x fastest.
std::vector<Box> split_domain(const Index3& n_cell, const Index3& max_grid_size,
                              const Index3& lo = {});

/// Disjoint boxes of cells in a domain, and the rank that holds each. Holes are allowed, and so
/// are boxes beyond a wall that is not periodic.
/// Every rank builds the same layout; nothing here communicates.
class Layout {
 public:
  /// Deals the boxes to ranks along a Morton curve, balanced by cells. Throws InputError.
  Layout(const Domain& domain, std::vector<Box> boxes, int ranks);
  /// Takes the caller's own rank for each box. Throws InputError.
  Layout(const Domain& domain, std::vector<Box> boxes, int ranks, std::vector<int> rank_of);

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] std::span<const Box> boxes() const { return boxes_; }
  [[nodiscard]] int ranks() const { return static_cast<int>(boxes_of_.size()); }
  [[nodiscard]] int rank_of(int box) const { return rank_of_[box]; }
  /// The numbers of a rank's boxes, in rising order. A rank may have none.
  [[nodiscard]] std::span<const int> boxes_of(int rank) const {
    return rank >= 0 && rank < ranks() ? boxes_of_[rank] : std::span<const int>();
  }
  /// Equal layouts have equal fingerprints.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  /// Calls `visit(number, shift)` for each box that meets `cells` when moved by `shift`,
  /// a whole number of periods.
  template <class Visit>
  void for_each_image(const Box& cells, Visit visit) const {
    const Box periods = periods_meeting(cells);
    const Index3& n = domain_.n_cell;
    for (int k = periods.lo[2]; k <= periods.hi[2]; ++k) {
      for (int j = periods.lo[1]; j <= periods.hi[1]; ++j) {
        for (int i = periods.lo[0]; i <= periods.hi[0]; ++i) {
          const Index3 shift{i * n[0], j * n[1], k * n[2]};
          tree_.for_each_meeting({cells.lo - shift, cells.hi - shift}, visit, shift);
        }
      }
    }
  }

 private:
  [[nodiscard]] Box periods_meeting(const Box& cells) const;
  void index_boxes(int ranks);
  void require_disjoint() const;
  void assign(std::vector<int> rank_of);

  Domain domain_;
  std::vector<Box> boxes_;
  detail::BoxTree tree_;
  std::vector<int> rank_of_;
  std::vector<std::vector<int>> boxes_of_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace halobench
