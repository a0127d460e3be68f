#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "halobench/deposit/detail/boxes/planes.hpp"
#include "halobench/deposit/detail/boxes/sinks.hpp"
#include "halobench/deposit/detail/boxes/tiling.hpp"
#include "halobench/deposit/detail/tally.hpp"
#include "halobench/grid/detail/exact_field.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/messages/detail/connection.hpp"
#include "halobench/platform/workspace.hpp"

namespace halobench::detail {

/// What a deposit into boxes is told, besides its physics.
struct BoxSetup {
  std::vector<FieldShape> shapes;  ///< one for each component, all with the same boxes and ghosts
  std::array<double, 3> lo;
  std::array<double, 3> hi;
  int margin;  ///< the half cells that a particle must keep from the outside of its box's ghosts
  bool is_exact;
  HaloMethod boundary;  ///< `sum_gather` for exact sums
  bool sums_boundary;
  std::optional<Schedule> schedule;
};

/// Throws InputError unless particles can be deposited into these boxes and ghosts.
void require_depositable(const FieldShape& shape, int reach);

/// The boxes of a deposit, and all that it does with them apart from adding particles. Making it is
/// collective, and so is what sums across boxes.
class BoxGrid {
 public:
  BoxGrid(const ExecutionSpace& space, BoxSetup setup, MPI_Comm comm);

  [[nodiscard]] const BoxSetup& setup() const { return setup_; }
  [[nodiscard]] Schedule schedule() const { return schedule_; }
  [[nodiscard]] MPI_Comm comm() const { return connection_.comm(); }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// Call it once. The result is valid as long as the grid is.
  BoxTiling cut_into_tiles(const ExecutionSpace& space, const TileShape& shape);
  /// What the engine may take beyond the particles' size, for all to stay within three times the
  /// fields'.
  [[nodiscard]] std::int64_t spare_bytes() const;
  [[nodiscard]] std::int64_t bytes() const;

  /// Makes these the outputs, one for each component. Throws InputError if they do not fit.
  void bind(const ExecutionSpace& space, std::span<const Field* const> fields);

  /// Of the exact sums, or else of the outputs.
  void sum_boundary(const ExecutionSpace& space);

  /// For sums in doubles.
  [[nodiscard]] FieldSink zeroed_fields(const ExecutionSpace& space) const;

  // For exact sums, as `ExactTiled` calls them.
  [[nodiscard]] ExactBoxSink open(const ExecutionSpace& space,
                                  const Kokkos::Array<Scale, max_components>& scales);
  [[nodiscard]] bool round_first(const ExecutionSpace& space, const ExactBoxSink& sink);
  void round_further(const ExecutionSpace& space, const ExactBoxSink& sink, bool has_sums);

  /// For each component, the sum of this rank's ghosts that no valid point copies. Fences.
  [[nodiscard]] std::array<double, max_components> sum_outside(const ExecutionSpace& space);

 private:
  [[nodiscard]] int components() const { return static_cast<int>(setup_.shapes.size()); }
  [[nodiscard]] FieldSink fields() const { return {{}, {stored_.data(), components()}, origins_}; }
  void list_planes_and_outside(const ExecutionSpace& space);
  void allocate_exact_sums(const ExecutionSpace& space);

  BoxSetup setup_;
  Schedule schedule_{};
  Connection connection_;
  Tally tally_;
  Kokkos::Array<MeshAxis, 3> axes_{};
  DeviceArray<TiledBox> tiled_boxes_;
  DeviceArray<int> box_of_tile_;
  DeviceArray<BoxPlane> planes_;
  DeviceArray<OutsidePatch> outside_;
  std::array<std::int64_t, max_components> outside_ends_{};  ///< of each component's patches
  DeviceArray<double> outside_sums_;
  HostCopy<double> outside_on_host_;

  std::vector<FieldShape> bound_shapes_;
  DeviceArray<StoredBox> stored_;
  Kokkos::Array<double*, max_components> origins_{};

  std::optional<HaloPlan> boundary_;
  std::vector<FieldPart>
      summed_;  ///< what the boundary sum runs on: the outputs, or the exact sums
  std::vector<ExactField> exact_fields_;
  DeviceArray<StoredBox> stored_sums_;
  DeviceArray<FixedPoint> exact_sums_;  ///< zero between calls
  DeviceArray<std::uint8_t> dirty_;
  bool is_open_ = false;
};

}  // namespace halobench::detail
