#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace halobench::test {

/// What Kokkos reports to a tool while this exists.
struct KokkosSpy {
  static inline std::vector<std::string> labels;
  static inline std::uint64_t allocations = 0;

  KokkosSpy() {
    namespace tools = Kokkos::Tools::Experimental;
    labels.clear();
    allocations = 0;
    tools::set_begin_parallel_for_callback(
        [](const char* label, std::uint32_t, std::uint64_t*) { labels.emplace_back(label); });
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
          if (bytes > 0) ++allocations;  // CUDA's teams each report one of no size
        });
  }
  ~KokkosSpy() { Kokkos::Tools::Experimental::set_callbacks({}); }
};

}  // namespace halobench::test
