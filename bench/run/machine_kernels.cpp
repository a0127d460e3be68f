#include "run/machine_kernels.hpp"

#include <Kokkos_Core.hpp>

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

struct Churn {
  double* values;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    Kokkos::Array<std::uint64_t, 8> chains{1, 2, 3, 4, 5, 6, 7, static_cast<std::uint64_t>(at)};
    for (int step = 0; step < 10'000; ++step) {
      for (int chain = 0; chain < 8; ++chain)
        chains[chain] += (chains[(chain + 3) % 8] >> 7) ^ step;
    }
    values[at] = static_cast<double>(chains[0]);
  }
};

struct Increment {
  double* values;
  std::int64_t last;
  bool is_reversed;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const { ++values[is_reversed ? last - at : at]; }
};

class MachineKernel : public Timed {
 public:
  explicit MachineKernel(std::int64_t bytes)
      : size(bytes / std::int64_t{sizeof(double)}),
        values(allocate_zeros(space, "halobench::machine::values", size)) {
    overwrite();
  }

  void fence() override { space.fence(label); }

 protected:
  void overwrite() {
    Kokkos::parallel_for(label, LongRange(space, 0, size), Overwrite{values.data()});
  }

  std::string label = "halobench::machine::probe";
  ExecutionSpace space;
  std::int64_t size;
  DeviceArray<double> values;
};

struct EmptyLaunch final : MachineKernel {
  using MachineKernel::MachineKernel;

  void call() override { Kokkos::parallel_for(label, LongRange(space, 0, 1), Nothing{}); }
};

struct ContiguousCopy final : MachineKernel {
  using MachineKernel::MachineKernel;

  void call() override {
    const std::int64_t half = size / 8;
    Kokkos::parallel_for(label, LongRange(space, 0, half),
                         CopyHalf{reinterpret_cast<CopyHalf::Chunk*>(values.data()), half});
  }
};

struct Arithmetic final : MachineKernel {
  using MachineKernel::MachineKernel;

  void call() override {
    Kokkos::parallel_for(label, LongRange(space, 0, size), Churn{values.data()});
  }
};

struct Handover final : MachineKernel {
  using MachineKernel::MachineKernel;

  void call() override {
    for (const bool is_reversed : {true, false}) {
      Kokkos::parallel_for(label, LongRange(space, 0, size),
                           Increment{values.data(), size - 1, is_reversed});
    }
  }
};

struct CacheEviction final : MachineKernel {
  using MachineKernel::MachineKernel;

  void call() override {
    overwrite();
    double sum = 0;
    Kokkos::parallel_reduce(label, LongRange(space, 0, size), ReadAll{values.data()}, sum);
  }
};

}  // namespace

std::unique_ptr<Timed> make_empty_launch() {
  return std::make_unique<EmptyLaunch>(0);
}

std::unique_ptr<Timed> make_copy(std::int64_t bytes) {
  return std::make_unique<ContiguousCopy>(bytes);
}

std::unique_ptr<Timed> make_arithmetic() {
  return std::make_unique<Arithmetic>(sizeof(double) * ExecutionSpace().concurrency());
}

std::unique_ptr<Timed> make_handover(std::int64_t bytes) {
  return std::make_unique<Handover>(bytes);
}

std::unique_ptr<Timed> make_cache_eviction(std::int64_t bytes) {
  return std::make_unique<CacheEviction>(bytes);
}

}  // namespace halobench::bench
