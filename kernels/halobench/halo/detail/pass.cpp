#include "halobench/halo/detail/pass.hpp"

#include <utility>

#include "halobench/platform/launch.hpp"

namespace halobench::detail {
namespace {

constexpr Index3 gpu_tile{64, 64, 64};  // as published
constexpr Index3 cpu_tile{RegionList::max_side, cpu_tuning::halo_sum_tile_rows,
                          cpu_tuning::halo_sum_tile_rows};

TileSchedule schedule_tiles(const KernelWork& kernel, Schedule schedule) {
  if (schedule == Schedule::gpu) return schedule_ordered_tiles(kernel.work, gpu_tile);
  // Like AMReX, a CPU gives each target to one thread and so needs no atomics.
  const bool targets_overlap =
      kernel.operation == Operation::add || kernel.operation == Operation::add_in_order;
  return targets_overlap ? schedule_ordered_tiles(kernel.work, cpu_tile)
                         : schedule_independent_tiles(kernel.work);
}

const char* local_label(Operation operation) {
  if (operation == Operation::zero) return "halobench::halo::zero";
  if (operation == Operation::copy) return "halobench::halo::copy";
  if (operation == Operation::gather) return "halobench::halo::gather";
  return "halobench::halo::add";
}

}  // namespace

Pass::Pass(const ExecutionSpace& space, std::string label, KernelWork kernel, int ncomp,
           const HaloOptions& options)
    : label_(std::move(label)),
      operation_(kernel.operation),
      ncomp_(ncomp),
      schedule_(choose_schedule(options.schedule)),
      rows_per_thread_(options.tuning.rows_per_thread) {
  if (kernel.work.regions.empty()) return;
  if (schedule_ == Schedule::gpu && operation_ != Operation::add_in_order) {
    warps_ = upload(space, label_ + "::warps", schedule_warps(kernel.work, options.tuning));
  } else {
    const TileSchedule schedule = schedule_tiles(kernel, schedule_);
    tiles_ = upload(space, label_ + "::tiles", schedule.tiles);
    batch_starts_ = upload(space, label_ + "::batch_starts", schedule.batch_starts);
  }
  operands_ = upload(space, label_ + "::operands", kernel.work.operands);
  if (ncomp > 1) {
    component_strides_ = upload(space, label_ + "::strides", kernel.work.component_strides);
  }
}

void Pass::run(const ExecutionSpace& space, double* field, double* buffer) const {
  if (!operands_.is_allocated()) return;
  const Launch launch{space, label_, operation_,
                      Arrays{field, buffer, operands_.data(), component_strides_.data(), ncomp_}};
  if (warps_.is_allocated()) {
    launch_warps(launch, warps_.data(), static_cast<std::int64_t>(warps_.size()), rows_per_thread_);
    return;
  }
  const TileBatches batches{tiles_.data(), batch_starts_.data(),
                            static_cast<std::int64_t>(batch_starts_.size()) - 1};
  if (schedule_ == Schedule::gpu) {
    launch_teams(launch, batches);
  } else if constexpr (!on_gpu) {
    launch_rows(launch, batches);
  }
}

std::int64_t Pass::device_bytes() const {
  return bytes_of(operands_) + bytes_of(component_strides_) + bytes_of(warps_) + bytes_of(tiles_) +
         bytes_of(batch_starts_);
}

Launches::Launches(const ExecutionSpace& space, const FieldShape& shape, const HaloOptions& options,
                   const Routes& routes) {
  MethodKernels kernels = plan_kernels(shape, options, routes);
  const auto make_pass = [&](const char* label, KernelWork& kernel) {
    return Pass(space, label, std::move(kernel), shape.options().ncomp, options);
  };
  for (KernelWork& kernel : kernels.local)
    local_.push_back(make_pass(local_label(kernel.operation), kernel));
  if (options.transport != Transport::datatype) {
    pack_ = make_pass("halobench::halo::pack", kernels.pack);
    unpack_ = make_pass("halobench::halo::unpack", kernels.unpack);
  }
  if (const auto size = scratch_size(shape, options.method, routes); size > 0) {
    scratch_ = allocate_zeros(space, "halobench::halo::scratch", size);
    copies_field_ = kernels.copies_field;
  }
}

void Launches::run_local(const ExecutionSpace& space, double* field) const {
  if (copies_field_)
    Kokkos::deep_copy(space, scratch_, DeviceArray<double>(field, scratch_.size()));
  for (const Pass& pass : local_) pass.run(space, field, scratch_.data());
}

std::int64_t Launches::device_bytes() const {
  std::int64_t bytes = pack_.device_bytes() + unpack_.device_bytes() + bytes_of(scratch_);
  for (const Pass& pass : local_) bytes += pass.device_bytes();
  return bytes;
}

}  // namespace halobench::detail
