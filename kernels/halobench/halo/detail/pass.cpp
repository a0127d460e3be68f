#include "halobench/halo/detail/pass.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench::detail {
namespace {

constexpr Index3 gpu_tile{64, 64, 64};  // as published
constexpr Index3 cpu_tile{RegionList::max_side, cpu_tuning::halo_sum_tile_rows,
                          cpu_tuning::halo_sum_tile_rows};

TileSchedule schedule_tiles(const RegionList& work, Operation operation, Schedule schedule,
                            int value_bytes) {
  if (schedule == Schedule::gpu) return schedule_ordered_tiles(work, gpu_tile);
  // Like AMReX, a CPU gives each target to one thread and so needs no atomics.
  const bool targets_overlap = operation == Operation::add || operation == Operation::add_in_order;
  return targets_overlap ? schedule_ordered_tiles(work, cpu_tile)
                         : schedule_independent_tiles(work, value_bytes);
}

/// Appends warps or tiles whose operands follow `operands_before` others.
template <class Item>
void append(std::vector<Item>& all, const std::vector<Item>& more, std::size_t operands_before) {
  for (Item item : more) {
    item.first_operand += static_cast<std::uint32_t>(operands_before);
    all.push_back(item);
  }
}

}  // namespace

Pass::Pass(const ExecutionSpace& space, std::string label, KernelWork kernel, Precision precision,
           const HaloOptions& options)
    : label_(std::move(label)),
      operation_(kernel.operation),
      precision_(precision),
      fields_(kernel.fields),
      schedule_(choose_schedule(options.schedule)),
      rows_per_thread_(precision == exact_precision ? 1 : options.tuning.rows_per_thread) {
  HaloTuning tuning = options.tuning;
  tuning.rows_per_thread = rows_per_thread_;
  const bool has_warps = schedule_ == Schedule::gpu && operation_ != Operation::add_in_order;
  const int value_bytes = bytes_per_value(precision);
  std::vector<Warp> warps;
  TileSchedule all{{}, {0}};
  for (RegionList& work : kernel.segments) {
    if (operands_.size() + work.operands.size() > std::numeric_limits<std::uint32_t>::max()) {
      throw InputError("nghost: the plan overflows an index; use fewer ghosts or more ranks");
    }
    std::int64_t lines = lines_before_.back();
    if (has_warps) {
      append(warps, schedule_warps(work, tuning, value_bytes), operands_.size());
    } else {
      const TileSchedule own = schedule_tiles(work, operation_, schedule_, value_bytes);
      for (const std::int64_t end : std::span(own.batch_starts).subspan(1))
        all.batch_starts.push_back(std::ssize(all.tiles) + end);
      append(all.tiles, own.tiles, operands_.size());
      for (const Tile& tile : own.tiles) lines += lines_touched(tile, value_bytes);
    }
    segment_starts_.push_back(has_warps ? std::ssize(warps) : std::ssize(all.batch_starts) - 1);
    lines_before_.push_back(lines);
    operands_.insert(operands_.end(), work.operands.begin(), work.operands.end());
    work = {};
  }
  operands_.shrink_to_fit();
  if (operands_.empty()) return;
  if (has_warps) {
    warps_ = upload(space, label_ + "::warps", warps);
  } else {
    tiles_ = upload(space, label_ + "::tiles", all.tiles);
    batch_starts_ = upload(space, label_ + "::batch_starts", all.batch_starts);
  }
}

BoundPass Pass::bind(const ExecutionSpace& space, std::span<const BoundStore> stores) const {
  BoundPass bound;
  if (operands_.empty()) return bound;
  std::vector<Operand> operands;
  operands.reserve(operands_.size());
  for (const PlannedOperand& planned : operands_) {
    const BoundStore& store = stores[planned.store];
    std::int64_t offset = store.offset;
    for (int axis = 0; axis < 3; ++axis) offset += planned.corner[axis] * store.strides[axis];
    const std::uint64_t word = static_cast<std::uint64_t>(offset) << Operand::flag_bits |
                               planned.role << 1 | (store.is_in_buffer ? Operand::in_buffer : 0);
    operands.push_back({static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32),
                        static_cast<std::uint32_t>(store.strides[1]),
                        static_cast<std::uint32_t>(store.strides[2])});
    bound.components = std::max(bound.components, store.components);
    bound.has_column_strides |= store.strides[0] != 1;
  }
  bound.operands = upload(space, label_ + "::operands", operands);
  if (bound.components == 1 && !bound.has_column_strides) return bound;

  std::vector<OperandStrides> strides;
  strides.reserve(operands_.size());
  for (const PlannedOperand& planned : operands_) {
    const BoundStore& store = stores[planned.store];
    strides.push_back(
        {store.component_stride, static_cast<std::uint32_t>(store.strides[0]), store.components});
  }
  bound.strides = upload(space, label_ + "::strides", strides);
  return bound;
}

void Pass::run(const ExecutionSpace& space, const BoundPass& bound, FieldOrigin fields,
               void* buffer, int first, int end) const {
  if (operands_.empty()) return;
  const auto segments =
      std::span(segment_starts_).subspan(first * fields_, (end - first) * fields_ + 1);
  if (segments.front() == segments.back()) return;
  const Arrays arrays{fields, buffer, bound.operands.data(), bound.strides.data()};
  const Launch launch{space, label_, operation_, precision_, arrays, bound.components, segments};
  const TileBatches batches{tiles_.data(), batch_starts_.data()};
  if (warps_.is_allocated()) {
    launch_warps(launch, warps_.data(), rows_per_thread_);
  } else if (schedule_ == Schedule::gpu) {
    launch_teams(launch, batches);
  } else if constexpr (!on_gpu) {
    const std::int64_t lines = lines_before_[end * fields_] - lines_before_[first * fields_];
    launch_rows(launch, batches, bound.has_column_strides,
                lines * bound.components <= cpu_tuning::halo_serial_lines);
  }
}

std::int64_t Pass::device_bytes() const {
  return bytes_of(warps_) + bytes_of(tiles_) + bytes_of(batch_starts_);
}

}  // namespace halobench::detail
