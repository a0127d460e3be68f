#pragma once

#include "halobench/platform/spaces.hpp"

namespace halobench {

/// An instance that queues its work on a stream of CUDA's or HIP's, which must outlive it. With
/// another back end, the default instance.
inline ExecutionSpace space_on_stream([[maybe_unused]] void* stream) {
#if defined(KOKKOS_ENABLE_CUDA)
  return ExecutionSpace(static_cast<cudaStream_t>(stream));
#elif defined(KOKKOS_ENABLE_HIP)
  return ExecutionSpace(static_cast<hipStream_t>(stream));
#else
  return {};
#endif
}

}  // namespace halobench
