#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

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

  static BoxStorage dense(const Box& points, std::int64_t offset);

  [[nodiscard]] std::int64_t offset_of(const Index3& point, int component = 0) const {
    const Index3 from_lo = point - points.lo;
    return offset + from_lo[0] + from_lo[1] * row_stride + from_lo[2] * plane_stride +
           component * component_stride;
  }
};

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

  [[nodiscard]] FieldShape with_components(int ncomp) const {
    return {layout_, rank_, {options_.nghost, ncomp, options_.nodal, options_.padding}};
  }

  [[nodiscard]] std::span<const int> local_boxes() const { return layout_->boxes_of(rank_); }
  [[nodiscard]] bool is_local(int box) const { return layout_->rank_of(box) == rank_; }
  /// The valid points of any box, local or not.
  [[nodiscard]] Box valid(int box) const;
  /// `box` must be local.
  [[nodiscard]] const BoxStorage& storage(int box) const;

  /// Calls `visit(number, shift)` for each box whose valid points, grown by `margin` and moved by
  /// `shift`, meet `points`.
  template <class Visit>
  void for_each_image(const Box& points, const Index3& margin, Visit visit) const {
    layout_->for_each_image({points.lo - margin - nodal_, points.hi + margin}, visit);
  }

  /// Shapes are equal if they share one Layout object, the rank and the options.
  bool operator==(const FieldShape& other) const {
    return layout_ == other.layout_ && rank_ == other.rank_ && options_ == other.options_;
  }

 private:
  void require_indexable() const;

  std::shared_ptr<const Layout> layout_;
  FieldOptions options_;
  int rank_;
  Index3 nodal_{};
  std::vector<BoxStorage> storage_;
  std::int64_t size_ = 0;
};

}  // namespace halobench
