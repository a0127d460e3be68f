#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <unordered_map>

#include "halobench/grid/box.hpp"
#include "halobench/grid/layout.hpp"

namespace halobench {

inline constexpr int max_nghost = 1024;
inline constexpr int max_ncomp = 4096;

/// What a CPU caches, and a GPU fetches, at a time.
inline constexpr int bytes_per_line = 64;

enum class Precision : std::uint8_t { float64, float32 };

template <class T>
concept FieldValue = std::is_same_v<T, double> || std::is_same_v<T, float>;

template <FieldValue T>
inline constexpr Precision precision_of =
    std::is_same_v<T, double> ? Precision::float64 : Precision::float32;

namespace detail {
/// That of a deposit's exact sums, which are 128-bit integers.
inline constexpr Precision exact_precision{2};
}  // namespace detail

constexpr int bytes_per_value(Precision precision) {
  if (precision == detail::exact_precision) return 2 * sizeof(std::uint64_t);
  return precision == Precision::float64 ? sizeof(double) : sizeof(float);
}

/// Calls `use.template operator()<T>()` with `double` or `float`.
template <class Use>
decltype(auto) with_precision(Precision precision, Use use) {
  if (precision == Precision::float32) return use.template operator()<float>();
  return use.template operator()<double>();
}

struct FieldOptions {
  Index3 nghost{};
  int ncomp = 1;
  /// A nodal direction adds one point at each box's high end.
  Flags3 nodal{};
  /// Aligns rows to memory sectors. False stores each box densely, as AMReX does.
  bool padding = true;
  Precision precision = Precision::float64;

  bool operator==(const FieldOptions&) const = default;
};

/// Where the points of one box lie in an array. The offset and the strides count values.
struct BoxStorage {
  Box points;
  std::int64_t offset = 0;  ///< of `points.lo`, component 0
  std::int64_t row_stride = 0;
  std::int64_t plane_stride = 0;
  std::int64_t component_stride = 0;
  std::int64_t column_stride = 1;

  bool operator==(const BoxStorage&) const = default;

  static BoxStorage dense(const Box& points, std::int64_t offset);

  /// Along x, y and z.
  [[nodiscard]] std::array<std::int64_t, 3> strides() const {
    return {column_stride, row_stride, plane_stride};
  }
  [[nodiscard]] std::int64_t offset_of(const Index3& point, int component = 0) const {
    const Index3 from_lo = point - points.lo;
    return offset + from_lo[0] * column_stride + from_lo[1] * row_stride +
           from_lo[2] * plane_stride + component * component_stride;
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
  /// Values in this rank's array, padding included.
  [[nodiscard]] std::int64_t size() const { return size_; }

  [[nodiscard]] int value_bytes() const { return bytes_per_value(options_.precision); }

  /// The shape of a new field on the same boxes. It is never borrowed or shared.
  [[nodiscard]] FieldShape with_options(const FieldOptions& options) const {
    return {layout_, rank_, options};
  }
  [[nodiscard]] FieldShape with_components(int ncomp) const;
  [[nodiscard]] FieldShape with_precision(Precision precision) const;
  [[nodiscard]] FieldShape for_rank(int rank) const { return {layout_, rank, options_}; }

  [[nodiscard]] std::span<const int> local_boxes() const { return layout_->boxes_of(rank_); }
  [[nodiscard]] bool is_local(int box) const { return layout_->rank_of(box) == rank_; }
  /// The valid points of any box, local or not.
  [[nodiscard]] Box valid(int box) const;
  /// Whether this rank can address the box: its own, or in a shared field, one of its node.
  [[nodiscard]] bool reaches(int box) const {
    return is_local(box) || (is_shared_ && stored_->contains(box));
  }
  /// This rank must reach `box`.
  [[nodiscard]] const BoxStorage& storage(int box) const { return stored_->at(box); }

  /// The same field, with its local boxes in arrays of the caller's.
  [[nodiscard]] FieldShape borrowed(StoredBoxes stored) const;
  /// The same field in a node's window, which holds the boxes of other ranks too.
  [[nodiscard]] FieldShape shared(StoredBoxes stored) const;
  /// The same shape, without the boxes of other ranks that a shared field can reach.
  [[nodiscard]] FieldShape own_part() const;
  /// Whether the boxes are in arrays of the caller's.
  [[nodiscard]] bool is_borrowed() const { return is_borrowed_; }

  /// Whether the boxes are in memory that a node shares.
  [[nodiscard]] bool is_shared() const { return is_shared_; }

  /// Calls `visit(number, shift)` for each box whose valid points, grown by `margin` and moved by
  /// `shift`, meet `points`.
  template <class Visit>
  void for_each_image(const Box& points, const Index3& margin, Visit visit) const {
    layout_->for_each_image({points.lo - margin - nodal_, points.hi + margin}, visit);
  }

  /// Whether the two have the same points, components and precision, wherever those are stored.
  [[nodiscard]] bool is_like(const FieldShape& other) const {
    return layout_->fingerprint() == other.layout_->fingerprint() && rank_ == other.rank_ &&
           options_.nghost == other.options_.nghost && options_.ncomp == other.options_.ncomp &&
           options_.nodal == other.options_.nodal && options_.precision == other.options_.precision;
  }
  /// Equal shapes are alike, and store their boxes alike.
  bool operator==(const FieldShape& other) const {
    return is_like(other) && options_.padding == other.options_.padding &&
           ((is_plain() && other.is_plain()) || stored_ == other.stored_ ||
            *stored_ == *other.stored_);
  }

 private:
  void require_indexable() const;
  [[nodiscard]] bool is_plain() const { return !is_borrowed_ && !is_shared_; }

  std::shared_ptr<const Layout> layout_;
  FieldOptions options_;
  int rank_;
  Index3 nodal_{};
  std::shared_ptr<const StoredBoxes> stored_;
  bool is_borrowed_ = false;
  bool is_shared_ = false;
  std::int64_t size_ = 0;
};

}  // namespace halobench
