#pragma once

#include <Kokkos_Core.hpp>
#include <stdexcept>

// CUDA and HIP name most things alike. Only the vendor*.cpp files include this.
#if defined(KOKKOS_ENABLE_CUDA)
#define HALOBENCH_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define HALOBENCH_GPU(name) hip##name
#endif

#ifdef HALOBENCH_GPU
namespace halobench::detail {

inline void require_success(HALOBENCH_GPU(Error_t) status) {
  if (status != HALOBENCH_GPU(Success)) {
    throw std::runtime_error(HALOBENCH_GPU(GetErrorString)(status));
  }
}

inline HALOBENCH_GPU(Stream_t) stream_of(const Kokkos::DefaultExecutionSpace& space) {
  return space.HALOBENCH_GPU(_stream)();
}

/// The driver's number for the GPU. Kokkos::device_id() differs, as it counts within
/// KOKKOS_VISIBLE_DEVICES.
inline int device_ordinal() {
  return Kokkos::DefaultExecutionSpace().HALOBENCH_GPU(_device)();
}

inline const auto& device_properties() {
  return Kokkos::DefaultExecutionSpace().HALOBENCH_GPU(_device_prop)();
}

}  // namespace halobench::detail
#endif
