// A Kokkos tool that makes every kernel take a millisecond longer.
#include <chrono>
#include <cstdint>
#include <thread>

extern "C" void kokkosp_begin_parallel_for(const char* /*label*/, std::uint32_t /*device*/,
                                           std::uint64_t* /*id*/) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
}
