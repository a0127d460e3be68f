#include "run/machine_kernels.hpp"

#include <Kokkos_Core.hpp>
#include <memory>

#include "halobench/platform/launch.hpp"

namespace halobench::bench {
namespace {

struct Nothing {
  KOKKOS_FUNCTION void operator()(std::int64_t /*at*/) const {}
};

struct Overwrite {
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const { values[at] = static_cast<double>(at); }
};

struct ReadAll {
  const double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t at, double& sum) const { sum += values[at]; }
};

/// 32 bytes a thread: with fewer in flight, a GPU stays short of its bandwidth.
struct CopyHalf {
  struct alignas(32) Chunk {
    Kokkos::Array<double, 4> values;
  };
  Chunk* chunks;
  std::int64_t half;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const { chunks[half + at] = chunks[at]; }
};

/// An array, and the instance that works on it.
struct Probe {
  explicit Probe(std::int64_t bytes)
      : size(bytes / std::int64_t{sizeof(double)}),
        values(allocate_zeros(space, "halobench::machine::values", size)) {
    launch(size, Overwrite{values.data()});
  }

  template <class Kernel>
  void launch(std::int64_t count, const Kernel& kernel) const {
    Kokkos::parallel_for(label, LongRange(space, 0, count), kernel);
  }

  std::string label = "halobench::machine::probe";
  ExecutionSpace space;
  std::int64_t size;
  DeviceArray<double> values;
};

Timed on_array(std::int64_t bytes, void (*call)(const Probe&)) {
  const auto probe = std::make_shared<const Probe>(bytes);
  return {[probe, call] { call(*probe); }, [probe] { probe->space.fence(probe->label); }};
}

}  // namespace

void fence_device() {
  static const std::string label = "halobench::bench::after_call";
  Kokkos::fence(label);
}

Timed make_empty_launch() {
  return on_array(0, [](const Probe& probe) { probe.launch(1, Nothing{}); });
}

Timed make_copy(std::int64_t bytes) {
  return on_array(bytes, [](const Probe& probe) {
    const std::int64_t half = probe.size / 8;
    probe.launch(half, CopyHalf{reinterpret_cast<CopyHalf::Chunk*>(probe.values.data()), half});
  });
}

Timed make_cache_eviction(std::int64_t bytes) {
  return on_array(bytes, [](const Probe& probe) {
    probe.launch(probe.size, Overwrite{probe.values.data()});
    double sum = 0;
    Kokkos::parallel_reduce(probe.label, LongRange(probe.space, 0, probe.size),
                            ReadAll{probe.values.data()}, sum);
  });
}

}  // namespace halobench::bench
