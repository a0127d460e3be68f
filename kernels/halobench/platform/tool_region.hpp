#pragma once

#include <Kokkos_Core.hpp>

namespace halobench {

/// A region for Kokkos tools. Without a tool it costs nothing, not even a string.
class ToolRegion {
 public:
  explicit ToolRegion(const char* name) : is_open_(Kokkos::Tools::profileLibraryLoaded()) {
    if (is_open_) Kokkos::Tools::pushRegion(name);
  }
  ~ToolRegion() {
    if (is_open_) Kokkos::Tools::popRegion();
  }
  ToolRegion(const ToolRegion&) = delete;
  ToolRegion& operator=(const ToolRegion&) = delete;

 private:
  bool is_open_;
};

}  // namespace halobench
