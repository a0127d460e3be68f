#include "halobench/platform/vendor.hpp"

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>

#include "halobench/platform/detail/gpu_api.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

bool is_gpu_build() {
  return on_gpu;
}

bool allocates_asynchronously() {
#if defined(KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC) || defined(KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC)
  return true;
#else
  return false;
#endif
}

#ifdef HALOBENCH_GPU

GpuDriver gpu_driver() {
  return on_cuda ? GpuDriver::cuda : GpuDriver::hip;
}

void use_gpu(int ordinal) {
  detail::require_success(HALOBENCH_GPU(SetDevice)(ordinal));
  detail::require_success(HALOBENCH_GPU(Free)(nullptr));  // which makes its context
}

GpuCount count_visible_gpus() {
  int count = 0;
  const auto status = HALOBENCH_GPU(GetDeviceCount)(&count);
  return {status == HALOBENCH_GPU(Success) ? count : 0, HALOBENCH_GPU(GetErrorString)(status)};
}

std::optional<Gpu> current_gpu() {
  const auto& properties = detail::device_properties();
  const int ordinal = detail::device_ordinal();
  std::array<char, 64> bus_id{};
  detail::require_success(HALOBENCH_GPU(DeviceGetPCIBusId)(bus_id.data(), bus_id.size(), ordinal));
  std::size_t free = 0;
  std::size_t total = 0;
  detail::require_success(HALOBENCH_GPU(MemGetInfo)(&free, &total));
  return Gpu{properties.name, bus_id.data(), ordinal, properties.l2CacheSize,
             static_cast<std::int64_t>(free)};
}

std::map<std::string, std::string> managed_memory_settings() {
  const auto& properties = detail::device_properties();
  const auto yes_or_no = [](int flag) { return flag != 0 ? "yes" : "no"; };
  std::map<std::string, std::string> settings{
      {"concurrent access", yes_or_no(properties.concurrentManagedAccess)},
      {"access to pageable memory", yes_or_no(properties.pageableMemoryAccess)}};
#ifdef KOKKOS_ENABLE_HIP
  const char* const xnack = std::getenv("HSA_XNACK");
  settings["HSA_XNACK"] = xnack == nullptr ? "unset" : xnack;
  settings["target"] = properties.gcnArchName;  // such as gfx90a:sramecc+:xnack-
#endif
  return settings;
}

#elif !defined(KOKKOS_ENABLE_SYCL)

GpuDriver gpu_driver() {
  return GpuDriver::other;
}

void use_gpu(int /*ordinal*/) {}

GpuCount count_visible_gpus() {
  return {0, "this is a CPU build"};
}

std::optional<Gpu> current_gpu() {
  return std::nullopt;
}

std::map<std::string, std::string> managed_memory_settings() {
  return {};
}

#endif

}  // namespace halobench
