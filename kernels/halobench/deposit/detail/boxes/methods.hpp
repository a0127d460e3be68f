#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "halobench/deposit/detail/boxes/method.hpp"
#include "halobench/deposit/detail/boxes/physics.hpp"
#include "halobench/deposit/detail/boxes/tile_cpu.hpp"
#include "halobench/deposit/detail/boxes/tile_gpu.hpp"
#include "halobench/deposit/detail/exact.hpp"
#include "halobench/platform/ieee_arithmetic.hpp"

namespace halobench::detail {

template <class Job, bool IsPublished, Schedule How>
using BoxKernel = std::conditional_t<How == Schedule::gpu, BoxTeam<Job, IsPublished>,
                                     CpuTask<BoxTileSums<Job, IsPublished>, LoneBoxParticles<Job>>>;

/// What the methods share. `Method` keeps their kernels apart, as they are compiled with different
/// floating-point flags.
template <class Physics, class Method>
class BoxMethodOf : public BoxMethod {
 public:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): `Method` is only a tag
  BoxMethodOf(const ExecutionSpace& space, BoxGrid& grid, const Physics& physics,
              const TileShape& shape)
      : BoxMethod(grid), physics_(physics), tiling_(grid.cut_into_tiles(space, shape)) {
    require_ieee_arithmetic<Method>(
        space, grid.setup().is_exact ? FusedMultiplyAdd::refused : FusedMultiplyAdd::allowed);
  }

  struct WeighRejected {
    BoxSources<Physics> sources;

    KOKKOS_FUNCTION void operator()(int particle, double& sum) const {
      typename Physics::Source source;
      const double weight = sources.particles.mass[particle];
      if (Kokkos::isfinite(weight) && !(sources.fits(particle) && sources.load(particle, source))) {
        sum += weight;
      }
    }
  };

  [[nodiscard]] double rejected_weight(const ExecutionSpace& space,
                                       const BoxParticles& particles) const final {
    const WeighRejected weigh{sources_of(particles, {})};
    double sum = 0;
    Kokkos::parallel_reduce("halobench::deposit::rejected", Range(space, 0, weigh.sources.size()),
                            weigh, sum);
    return sum;
  }

 protected:
  [[nodiscard]] BoxSources<Physics> sources_of(const BoxParticles& particles,
                                               const TallyView& tally) const {
    BoxSources<Physics> sources{physics_, tiling_, particles.basic, {}, tally};
    for (int a = 0; a < Physics::attribute_count; ++a)
      sources.attributes[a] = particles.attributes[a];
    return sources;
  }

  /// Zeroes the fields, calls `add(job)` and sums the boundaries.
  template <class Add>
  std::int64_t run_in_doubles(const ExecutionSpace& space, const BoxParticles& particles, Add add) {
    add(BoxJob<Physics, FieldSink>{sources_of(particles, grid().tally().restart(space)),
                                   grid().zeroed_fields(space)});
    grid().sum_boundary(space);
    return grid().tally().collect(space).rejected;
  }

  [[nodiscard]] const BoxTiling& tiling() const { return tiling_; }

 private:
  Physics physics_;
  BoxTiling tiling_;
};

template <class Physics>
class AtomicBoxMethod final : public BoxMethodOf<Physics, AtomicBoxMethod<Physics>> {
 public:
  /// It has no use for tiles, so they are as large as can be.
  AtomicBoxMethod(const ExecutionSpace& space, BoxGrid& grid, const Physics& physics)
      : AtomicBoxMethod::BoxMethodOf(space, grid, physics, {{16, 16, 16}, 0, 0}) {}

  std::int64_t run(const ExecutionSpace& space, const BoxParticles& particles) override {
    return this->run_in_doubles(space, particles, [&]<class Job>(const Job& job) {
      Kokkos::parallel_for("halobench::deposit::global::add", Range(space, 0, job.sources.size()),
                           EachParticle<Job, SharedWith::all>{{job, this->tiling()}});
    });
  }

  [[nodiscard]] std::int64_t bytes() const override { return 0; }
};

template <class Physics, bool IsPublished, Schedule How>
class TiledBoxMethod final
    : public BoxMethodOf<Physics, TiledBoxMethod<Physics, IsPublished, How>> {
  using Kernel = BoxKernel<BoxJob<Physics, FieldSink>, IsPublished, How>;

 public:
  TiledBoxMethod(const ExecutionSpace& space, BoxGrid& grid, const Physics& physics,
                 const DepositTuning& tuning)
      : TiledBoxMethod::BoxMethodOf(space, grid, physics, Kernel::shape(tuning)),
        tiled_(this->tiling(), Tiled<Kernel, How>::in_effect(tuning), grid.spare_bytes()) {}

  std::int64_t run(const ExecutionSpace& space, const BoxParticles& particles) override {
    return this->run_in_doubles(space, particles, [&](const auto& job) { tiled_.sum(space, job); });
  }

  [[nodiscard]] std::int64_t bytes() const override { return tiled_.bytes(); }

 private:
  Tiled<Kernel, How> tiled_;
};

template <class Physics, Schedule How>
class ExactBoxMethod final : public BoxMethodOf<Physics, ExactBoxMethod<Physics, How>> {
  using Kernel = BoxKernel<BoxJob<Physics, ExactBoxSink>, false, How>;

 public:
  ExactBoxMethod(const ExecutionSpace& space, BoxGrid& grid, const Physics& physics,
                 const DepositTuning& tuning)
      : ExactBoxMethod::BoxMethodOf(space, grid, physics, Kernel::shape(tuning)),
        tiled_({this->tiling(), Tiled<Kernel, How>::in_effect(tuning), grid.spare_bytes()},
               grid.comm()) {}

  std::int64_t run(const ExecutionSpace& space, const BoxParticles& particles) override {
    return tiled_
        .run({space}, this->grid().tally(), this->sources_of(particles, {}),
             Outputs{this->grid(), space})
        .rejected;
  }

  [[nodiscard]] std::int64_t bytes() const override { return tiled_.bytes(); }

 private:
  /// The grid of one call, for the engine.
  struct Outputs {
    BoxGrid& grid;
    const ExecutionSpace& space;

    [[nodiscard]] ExactBoxSink open(const Kokkos::Array<Scale, max_components>& scales) const {
      return grid.open(space, scales);
    }
    [[nodiscard]] bool round_first(const ExactBoxSink& sink) const {
      return grid.round_first(space, sink);
    }
    void round_further(const ExactBoxSink& sink, bool has_sums) const {
      grid.round_further(space, sink, has_sums);
    }
  };

  ExactTiled<Kernel, How> tiled_;
};

}  // namespace halobench::detail
