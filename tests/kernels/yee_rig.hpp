#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "halobench/deposit/views.hpp"
#include "halobench/deposit/yee.hpp"
#include "halobench/platform/communicator.hpp"
#include "space.hpp"

namespace halobench::test {

/// Cells of 1/2 by 1/4 by 2 from (-1, 0, 0) on, so that no conversion rounds.
inline constexpr Index3 yee_cells{18, 9, 6};
inline constexpr std::array<double, 3> yee_cell_size{0.5, 0.25, 2};
inline constexpr std::array<double, 3> yee_lo{-1, 0, 0};
inline constexpr int yee_points = yee_cells[0] * yee_cells[1] * yee_cells[2];

inline YeeOptions yee_options(YeeMethod method, CurrentScheme scheme, int order) {
  return {method, scheme, order, yee_lo, {8, 2.25, 12}, 0.125, -3, 2};
}

struct Charge {
  std::array<double, 3> cells;  ///< its position, in cells
  std::array<double, 3> momentum;
  double weight;
  Index3 home;  ///< a cell of the box that holds it
};

/// Of all ranks. A component's points go x fastest, without the last nodes.
struct Currents {
  std::array<std::vector<double>, 3> values;
  std::int64_t rejected = 0;
  std::array<double, 3> outside{};
  int nodes_that_disagree = 0;
};

inline int yee_index(const Index3& point) {
  const auto wrapped = [&](int axis) {
    return (point[axis] % yee_cells[axis] + yee_cells[axis]) % yee_cells[axis];
  };
  return wrapped(0) + yee_cells[0] * (wrapped(1) + yee_cells[1] * wrapped(2));
}

class YeeRig {
 public:
  YeeRig(int box_size, const YeeOptions& options, MPI_Comm comm = MPI_COMM_WORLD,
         bool is_periodic = true)
      : comm_(comm),
        shape_(std::make_shared<const Layout>(
                   Domain{yee_cells, {is_periodic, true, true}},
                   split_domain(yee_cells, {box_size, box_size, box_size}), size_of(comm)),
               rank_in(comm),
               {.nghost = Index3{1, 1, 1} + Index3{options.shape_order / 2, options.shape_order / 2,
                                                   options.shape_order / 2}}),
        deposit_(space_, shape_, comm, options) {
    for (const FieldShape& shape : yee_shapes(shape_)) fields_.emplace_back(space_, shape);
  }

  /// From now on, the fields are in Views of the caller's with z fastest.
  void borrow() {
    for (int c = 0; c < 3; ++c) {
      const FieldShape shape = fields_[c].shape();
      for (const int box : shape.local_boxes()) {
        const auto [nx, ny, nz] = shape.storage(box).points.extent();
        lent_[c].emplace_back("lent", nx, ny, nz);
      }
      fields_[c] = Field(shape, lent_[c]);
    }
  }

  Currents run(const std::vector<Charge>& charges) {
    std::array<std::vector<double>, 7> own;
    std::vector<int> boxes;
    const auto local = shape_.local_boxes();
    for (const Charge& one : charges) {
      for (int number = 0; number < std::ssize(local); ++number) {
        if (intersection(shape_.valid(local[number]), {one.home, one.home}).empty()) continue;
        for (int axis = 0; axis < 3; ++axis) {
          own[axis].push_back(yee_lo[axis] + one.cells[axis] * yee_cell_size[axis]);
          own[3 + axis].push_back(one.momentum[axis]);
        }
        own[6].push_back(one.weight);
        boxes.push_back(number);
      }
    }
    const auto array = [&](int at) { return upload(space_, "charges", own[at]); };
    const YeeLosses losses = deposit_.run(space_,
                                          yee_particles(std::array{array(0), array(1), array(2)},
                                                        std::array{array(3), array(4), array(5)},
                                                        array(6), upload(space_, "boxes", boxes)),
                                          fields_[0], fields_[1], fields_[2]);
    Currents currents{{}, losses.rejected, losses.outside_current};
    for (int c = 0; c < 3; ++c) collect(c, currents);
    MPI_Allreduce(MPI_IN_PLACE, &currents.rejected, 1, MPI_INT64_T, MPI_SUM, comm_);
    MPI_Allreduce(MPI_IN_PLACE, currents.outside.data(), 3, MPI_DOUBLE, MPI_SUM, comm_);
    return currents;
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return deposit_.workspace_bytes(); }

 private:
  /// Calls `visit(box, point, value)` for this rank's valid points.
  template <class Visit>
  void for_each_value(int c, Visit visit) const {
    const FieldShape& shape = fields_[c].shape();
    const auto whole = Kokkos::create_mirror_view_and_copy(
        Kokkos::HostSpace(), shape.is_borrowed() ? DeviceArray<double>() : fields_[c].values());
    int number = 0;
    for (const int box : shape.local_boxes()) {
      const BoxStorage& storage = shape.storage(box);
      const auto lent = Kokkos::create_mirror_view_and_copy(
          Kokkos::HostSpace(), shape.is_borrowed() ? lent_[c][number++] : Lent());
      for_each_tile(shape.valid(box), {}, {1, 1, 1}, [&](const Box& point) {
        const auto [i, j, k] = point.lo - storage.points.lo;
        visit(box, point, shape.is_borrowed() ? lent(i, j, k) : whole(storage.offset_of(point.lo)));
      });
    }
  }

  void collect(int c, Currents& currents) const {
    std::vector<double>& all = currents.values[c];
    all.resize(yee_points);
    for_each_value(c, [&](int box, const Box& point, double value) {
      if (!intersection(point, shape_.valid(box)).empty()) all[yee_index(point.lo)] = value;
    });
    MPI_Allreduce(MPI_IN_PLACE, all.data(), yee_points, MPI_DOUBLE, MPI_SUM, comm_);
    for_each_value(c, [&](int /*box*/, const Box& point, double value) {
      if (value != all[yee_index(point.lo)]) ++currents.nodes_that_disagree;
    });
  }

  using Lent = Kokkos::View<double***, Kokkos::LayoutRight, ExecutionSpace>;

  ExecutionSpace space_ = test_space();
  MPI_Comm comm_;
  FieldShape shape_;
  YeeDeposit deposit_;
  std::array<std::vector<Lent>, 3> lent_;
  std::vector<Field> fields_;
};

}  // namespace halobench::test
