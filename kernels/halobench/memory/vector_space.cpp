#include "halobench/memory/vector_space.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "halobench/input_error.hpp"
#include "halobench/platform/runner.hpp"

namespace halobench {

VectorSpace::VectorSpace(Heap& heap, const VectorDesign& design)
    : heap_(heap),
      design_(design),
      crossovers_(design.crossovers ? *design.crossovers : measure_crossovers(heap.space())),
      host_pool_(heap, design.mirror.value_or(Place::host), design.pools),
      device_pool_(heap, design.place, design.pools) {
  if (design.place == Place::host || design.mirror.value_or(design.place) == Place::device) {
    throw InputError("design: one side could not reach its vectors; choose other places");
  }
  if (design.copies_least && design.mirror != Place::pinned) {
    throw InputError("design: copies_least has kernels read the mirror; make that pinned");
  }
}

Runner VectorSpace::runner_for(std::int64_t count, bool are_inputs_on_host) const {
  if (!design_.places_by_size || count > crossovers_.host) return Runner::device;
  if (design_.copies_least && !are_inputs_on_host) return Runner::device;
  return count <= crossovers_.serial ? Runner::serial : Runner::host_threads;
}

namespace {

constexpr int least_size = 256;
constexpr int most_size = 1 << 18;

/// Reads and writes 8 bytes an element, with a little arithmetic.
struct Probe {
  static constexpr int words = 2;
  std::uint32_t* values;

  KOKKOS_FUNCTION void operator()(int at) const {
    std::uint32_t carried = at;
    for (int word = at * words; word < (at + 1) * words; ++word) {
      carried = (carried ^ values[word]) * 0x9E3779B1U;
      values[word] = carried;
    }
  }
};

/// Takes the least of a few times, as noise only makes a step slower.
double seconds_for(const Step& step, std::uint32_t* values, int size) {
  double least = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 7; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    step.for_each("halobench::crossovers::probe", size, Probe{values});
    if (step.runner == Runner::device) step.space.fence("halobench::crossovers::probe");
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

}  // namespace

Crossovers measure_crossovers(const ExecutionSpace& space) {
  constexpr std::size_t words = std::size_t{most_size} * Probe::words;
  std::vector<std::uint32_t> on_host(words);
  const DeviceArray<std::uint32_t> on_device(
      Kokkos::view_alloc(space, "halobench::crossovers::probe"), words);
  Crossovers found;
  for (int size = least_size; size <= most_size; size *= 2) {
    const double serial = seconds_for({space, Runner::serial}, on_host.data(), size);
    const double threads = seconds_for({space, Runner::host_threads}, on_host.data(), size);
    // Without a GPU, the device is the host's threads, which were just timed.
    const double device = on_gpu ? seconds_for({space}, on_device.data(), size) : threads;
    if (device < serial && device <= threads) break;
    found.host = size;
    if (serial <= threads) found.serial = size;
  }
  // Without a GPU, moving a step to the device would only add copies.
  if (!on_gpu) found.host = std::numeric_limits<std::int64_t>::max();
  return found;
}

}  // namespace halobench
