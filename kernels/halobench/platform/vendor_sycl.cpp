// What vendor.cpp asks of CUDA and HIP, asked of SYCL.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iomanip>
#include <sstream>

#include "halobench/platform/vendor.hpp"

namespace halobench {
namespace {

sycl::device current_device() {
  return Kokkos::SYCL().sycl_queue().get_device();
}

/// The tiles of one card share a PCI address, but not a UUID.
std::string identify(const sycl::device& device, int ordinal) {
  if (!device.has(sycl::aspect::ext_intel_device_info_uuid)) return std::to_string(ordinal);
  std::ostringstream text;
  for (const int byte : device.get_info<sycl::ext::intel::info::device::uuid>())
    text << std::hex << std::setw(2) << std::setfill('0') << byte;
  return text.str();
}

/// Level Zero may not say what is free, unless ZES_ENABLE_SYSMAN is 1.
std::uint64_t free_bytes(const sycl::device& device) {
  return device.has(sycl::aspect::ext_intel_free_memory)
             ? device.get_info<sycl::ext::intel::info::device::free_memory>()
             : device.get_info<sycl::info::device::global_mem_size>();
}

}  // namespace

GpuDriver gpu_driver() {
  const auto devices = Kokkos::Impl::get_sycl_devices();
  const auto backend = devices.empty() ? sycl::backend::opencl : devices.front().get_backend();
  if (backend == sycl::backend::ext_oneapi_level_zero) return GpuDriver::level_zero;
  if (backend == sycl::backend::ext_oneapi_cuda) return GpuDriver::cuda;
  return backend == sycl::backend::ext_oneapi_hip ? GpuDriver::hip : GpuDriver::other;
}

GpuCount count_visible_gpus() {
  return {static_cast<int>(Kokkos::Impl::get_sycl_devices().size()),
          "SYCL lists no device for Kokkos's architecture"};
}

void use_gpu(int /*ordinal*/) {}  // SYCL has no current device

std::optional<Gpu> current_gpu() {
  const sycl::device device = current_device();
  const auto devices = Kokkos::Impl::get_sycl_devices();
  const auto ordinal = static_cast<int>(std::ranges::find(devices, device) - devices.begin());
  return Gpu{
      device.get_info<sycl::info::device::name>(),
      identify(device, ordinal),
      ordinal,
      static_cast<std::int64_t>(device.get_info<sycl::info::device::global_mem_cache_size>()),
      static_cast<std::int64_t>(free_bytes(device)),
      device.is_cpu()};
}

std::map<std::string, std::string> managed_memory_settings() {
  const bool is_concurrent = current_device().has(sycl::aspect::usm_atomic_shared_allocations);
  return {{"concurrent access", is_concurrent ? "yes" : "no"},
          {"advice and prefetches to the host", "none under SYCL"}};
}

}  // namespace halobench
