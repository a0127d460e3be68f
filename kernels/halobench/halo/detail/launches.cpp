#include "halobench/halo/detail/launches.hpp"

#include <utility>

namespace halobench::detail {
namespace {

const char* local_label(Operation operation) {
  if (operation == Operation::zero) return "halobench::halo::zero";
  if (operation == Operation::copy) return "halobench::halo::copy";
  if (operation == Operation::gather) return "halobench::halo::gather";
  return "halobench::halo::add";
}

}  // namespace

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
