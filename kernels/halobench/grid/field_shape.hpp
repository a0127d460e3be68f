#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

#include "halobench/grid/box.hpp"
#include "halobench/grid/layout.hpp"

namespace halobench {

inline constexpr int max_nghost = 1024;
inline constexpr int max_ncomp = 4096;

/// What a CPU caches, and a GPU fetches, at a time.
inline constexpr int doubles_per_line = 8;

struct FieldOptions {
  Index3 nghost{};
  int ncomp = 1;
  /// A nodal direction adds one point at each box's high end.
  Flags3 nodal{};
  /// Aligns rows to memory sectors. False stores each box densely, as AMReX does.
  bool padding = true;

  bool operator==(const FieldOptions&) const = default;
};

/// Where the points of one box lie in an array of doubles, x fastest.
struct BoxStorage {
  Box points;
  std::int64_t offset = 0;  ///< of `points.lo`, component 0
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;

  bool operator==(const BoxStorage&) const = default;

  static BoxStorage dense(const Box& points, std::int64_t offset);

  [[nodiscard]] std::int64_t offset_of(const Index3& point, int component = 0) const {
    const Index3 from_lo = point - points.lo;
    return offset + from_lo[0] + from_lo[1] * row_stride + from_lo[2] * plane_stride +
           component * component_stride;
  }
};

/// The storage of each box, by box number.
using StoredBoxes = std::unordered_map<int, BoxStorage>;

/// The memory layout of one rank's share of a field. Allocates no field and needs no device.
class FieldShape {
 public:
  /// Throws InputError, on every rank alike, if an index would overflow.
  FieldShape(std::shared_ptr<const Layout> layout, int rank, const FieldOptions& options);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const FieldOptions& options() const { return options_; }
  [[nodiscard]] int rank() const { return rank_; }
  /// Doubles in this rank's array, padding included.
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// The shape of a new field with `ncomp` components. It is never borrowed or shared.
  [[nodiscard]] FieldShape with_components(int ncomp) const {
    return {layout_, rank_, {options_.nghost, ncomp, options_.nodal, options_.padding}};
  }

  [[nodiscard]] FieldShape for_rank(int rank) const { return {layout_, rank, options_}; }

  [[nodiscard]] std::span<const int> local_boxes() const { return layout_->boxes_of(rank_); }
  [[nodiscard]] bool is_local(int box) const { return layout_->rank_of(box) == rank_; }
  /// The valid points of any box, local or not.
  [[nodiscard]] Box valid(int box) const;
  /// Whether this rank can address the box: its own, or in a shared field, one of its node.
  [[nodiscard]] bool reaches(int box) const {
    return is_local(box) || (!is_standard_ && stored_->contains(box));
  }
  /// This rank must reach `box`.
  [[nodiscard]] const BoxStorage& storage(int box) const { return stored_->at(box); }

  /// The same field with its boxes elsewhere. `stored` holds all local boxes, and perhaps others.
  /// `size` is that of an array of this rank's own that starts at offset 0, if there is one.
  [[nodiscard]] FieldShape relocated(StoredBoxes stored, std::int64_t size) const;
  /// The same shape, without the boxes of other ranks that a shared field can reach.
  [[nodiscard]] FieldShape own_part() const;
  /// Whether the boxes are in arrays of the caller's.
  [[nodiscard]] bool is_borrowed() const { return size_ == 0 && !local_boxes().empty(); }

  /// Calls `visit(number, shift)` for each box whose valid points, grown by `margin` and moved by
  /// `shift`, meet `points`.
  template <class Visit>
  void for_each_image(const Box& points, const Index3& margin, Visit visit) const {
    layout_->for_each_image({points.lo - margin - nodal_, points.hi + margin}, visit);
  }

  /// Shapes are equal if they share one Layout object, the rank, the options and the storage.
  bool operator==(const FieldShape& other) const {
    return layout_ == other.layout_ && rank_ == other.rank_ && options_ == other.options_ &&
           ((is_standard_ && other.is_standard_) || stored_ == other.stored_ ||
            *stored_ == *other.stored_);
  }

 private:
  void require_indexable() const;

  std::shared_ptr<const Layout> layout_;
  FieldOptions options_;
  int rank_;
  Index3 nodal_{};
  std::shared_ptr<const StoredBoxes> stored_;
  bool is_standard_ = true;
  std::int64_t size_ = 0;
};

}  // namespace halobench
