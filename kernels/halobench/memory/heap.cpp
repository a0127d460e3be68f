#include "halobench/memory/heap.hpp"

#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "halobench/platform/vendor_memory.hpp"

namespace halobench {
namespace {

constexpr const char* label = "halobench::heap::array";

/// The only place that names managed memory.
template <class Use>
auto with_memory_space(Place place, Use use) {
  if (place == Place::device) return use(MemorySpace());
  if (place == Place::host) return use(Kokkos::HostSpace());
  if (place == Place::pinned) return use(Kokkos::SharedHostPinnedSpace());
#if HALOBENCH_MANAGED_MEMORY
  return use(Kokkos::SharedSpace());
#else
  throw InputError("managed memory: this build has none; build with HALOBENCH_MANAGED_MEMORY=ON");
#endif
}

template <class Byte, class Use>
void with_view(Side side, Byte* data, std::int64_t bytes, Use use) {
  if (side == Side::host) {
    use(Kokkos::View<Byte*, Kokkos::HostSpace>(data, bytes));
    return;
  }
  use(DeviceArray<Byte>(data, bytes));
}

}  // namespace

bool has_managed_memory() {
  return HALOBENCH_MANAGED_MEMORY != 0;
}

std::int64_t Heap::free_device_bytes() {
  const auto gpu = current_gpu();
  return gpu ? gpu->free_bytes : unlimited;
}

std::byte* Heap::allocate(Place place, std::int64_t bytes) {
  const std::int64_t managed_bytes = place == Place::managed ? bytes : 0;
  if (managed_bytes > managed_room_) {
    throw InputError("managed memory: it would exceed the device's; use less, or oversubscribe");
  }
  void* const data =
      with_memory_space(place, [&](const auto& space) { return space.allocate(label, bytes); });
  managed_room_ -= managed_bytes;
  ++traffic_.allocations;
  return static_cast<std::byte*>(data);
}

void Heap::free(Place place, std::byte* data, std::int64_t bytes) {
  if (place != Place::host) space_.fence("halobench::heap::free");
  with_memory_space(place, [&](const auto& space) { space.deallocate(label, data, bytes); });
  if (place == Place::managed) managed_room_ += bytes;
}

void Heap::copy(Side to, std::byte* target, Side from, const std::byte* source,
                std::int64_t bytes) {
  if (bytes == 0) return;
  with_view(to, target, bytes, [&](const auto& into) {
    with_view(from, source, bytes,
              [&](const auto& out_of) { Kokkos::deep_copy(space_, into, out_of); });
  });
  space_.fence("halobench::heap::copy");
  if (to != from) count_copied(bytes);
}

void Heap::advise_host(const std::byte* managed, std::int64_t bytes) {
  advise_host_residence(managed, bytes);
}

void Heap::prefetch(const std::byte* managed, std::int64_t bytes, Side to) {
  prefetch_managed(space_, managed, bytes, to);
}

}  // namespace halobench
