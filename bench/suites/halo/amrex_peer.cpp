#include "suites/halo/amrex_peer.hpp"

#include <AMReX_Config.H>

// No header that the adapter calls uses vir-simd, and conda-forge's AMReX comes without it.
#if !__has_include(<vir/simd.h>)
#undef AMREX_USE_SIMD
#endif

#include <AMReX.H>
#include <AMReX_MultiFab.H>
#include <AMReX_ParmParse.H>

#include <exception>
#include <iostream>
#include <memory>
#include <string>

#include "halobench/messages/gpu_aware_mpi.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {
namespace {

// Doubles, whatever amrex::Real is.
using Array = amrex::FabArray<amrex::BaseFab<double>>;

template <class Fabs>
constexpr bool has_deterministic_sum = requires(Fabs& fabs, amrex::IntVect ghosts) {
  fabs.SumBoundary(0, 1, ghosts, ghosts, amrex::Periodicity(), true);
};

#ifdef AMREX_USE_GPU
constexpr bool amrex_on_gpu = true;
#else
constexpr bool amrex_on_gpu = false;
#endif

amrex::IntVect to_amrex(const Index3& index) {
  return {index[0], index[1], index[2]};
}

void set_runtime_parameters() {
  amrex::ParmParse parameters("amrex");
  parameters.add("verbose", 0);
  parameters.add("signal_handling", 0);
  parameters.add("throw_exception", 1);
  parameters.add("use_gpu_aware_mpi", takes_device_pointers(gpu_aware_mpi()) ? 1 : 0);
  // Its pool grows in the warm-up; by default it would take most of the GPU at once.
  parameters.add("the_arena_init_size", 1 << 23);
  parameters.add("the_managed_arena_init_size", 0);
#if !HALOBENCH_MANAGED_MEMORY
  parameters.add("the_arena_is_managed", 0);
#endif
  amrex::ParmParse("tiny_profiler").add("enabled", 0);
}

#ifdef AMREX_USE_MPI
constexpr bool amrex_has_mpi = true;
#else
constexpr bool amrex_has_mpi = false;
using amrex::mpidatatypes::MPI_COMM_WORLD;
#endif

/// Not every AMReX can be told its GPU: that came with 25.12.
template <class Ordinal>
void initialize_amrex(Ordinal gpu_ordinal) {
  int argc = 0;
  char** argv = nullptr;
  if constexpr (requires {
                  amrex::Initialize(MPI_COMM_WORLD, std::cerr, std::cerr, nullptr, gpu_ordinal);
                }) {
    amrex::Initialize(argc, argv, true, MPI_COMM_WORLD, set_runtime_parameters, std::cerr,
                      std::cerr, nullptr, gpu_ordinal);
  } else {
    amrex::Initialize(argc, argv, true, MPI_COMM_WORLD, set_runtime_parameters, std::cerr);
  }
}

class Runtime {
 public:
  explicit Runtime(int gpu_ordinal) : gpu_ordinal_(gpu_ordinal) { initialize_amrex(gpu_ordinal); }
  ~Runtime() {
    // Finalizing is collective, so a rank that fails alone must go on to end the job.
    const bool fails_alone =
        std::uncaught_exceptions() > 0 && !has_trouble_ && amrex::ParallelDescriptor::NProcs() > 1;
    if (!fails_alone) amrex::Finalize();
    if (amrex_on_gpu) use_gpu(gpu_ordinal_);
  }
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Throws PeerError on all ranks if one has `trouble`. Collective.
  void agree_on(const std::string& trouble) {
    has_trouble_ = !trouble.empty();
    amrex::ParallelDescriptor::ReduceBoolOr(has_trouble_);
    if (has_trouble_) throw PeerError(trouble);
  }

 private:
  int gpu_ordinal_;
  bool has_trouble_ = false;
};

class AmrexField {
 public:
  AmrexField(const FieldShape& shape, const HaloOptions& options, int gpu_ordinal)
      : runtime_(gpu_ordinal), shape_(shape), options_(options) {
    const bool is_elsewhere = amrex_on_gpu && amrex::Gpu::Device::deviceId() != gpu_ordinal;
    runtime_.agree_on(is_elsewhere
                          ? "AMReX chose another GPU than Kokkos; use AMReX 25.12 or newer, "
                            "or show each rank only one GPU"
                          : "");
    const Layout& layout = shape.layout();
    amrex::IntVect nodal;
    amrex::IntVect period;
    for (int axis = 0; axis < 3; ++axis) {
      nodal[axis] = shape.options().nodal[axis] ? 1 : 0;
      period[axis] = layout.domain().periodic[axis] ? layout.domain().n_cell[axis] : 0;
    }
    periodicity_ = amrex::Periodicity(period);
    amrex::BoxList cells;
    amrex::Vector<int> ranks;
    for (const Box& box : layout.boxes()) {
      ranks.push_back(layout.rank_of(static_cast<int>(cells.size())));
      cells.push_back({to_amrex(box.lo), to_amrex(box.hi)});
    }
    std::string trouble;
    try {
      fabs_.define(amrex::convert(amrex::BoxArray(std::move(cells)), nodal),
                   amrex::DistributionMapping(std::move(ranks)), shape.options().ncomp,
                   to_amrex(shape.options().nghost));
    } catch (const std::exception& error) {
      trouble = std::string("AMReX could not make the field: ") + error.what();
    }
    runtime_.agree_on(trouble);
  }

  std::vector<StoredBox> boxes() {
    std::vector<StoredBox> stored;
    for (const int box : shape_.local_boxes()) {
      stored.push_back({fabs_[box].dataPtr(), BoxStorage::dense(shape_.storage(box).points, 0)});
    }
    return stored;
  }

  void exchange() {
    if (is_sum(options_.method)) {
      sum(fabs_);
    } else if (options_.method == HaloMethod::fill_sync) {
      fabs_.FillBoundaryAndSync(periodicity_);
    } else {
      fabs_.FillBoundary(periodicity_);
    }
  }

 private:
  template <class Fabs>
  void sum(Fabs& fabs) const {
    const amrex::IntVect targets = to_amrex(options_.dst_nghost);
    if constexpr (has_deterministic_sum<Fabs>) {
      fabs.SumBoundary(0, fabs.nComp(), fabs.nGrowVect(), targets, periodicity_,
                       options_.method == HaloMethod::sum_deterministic);
    } else {
      fabs.SumBoundary(0, fabs.nComp(), fabs.nGrowVect(), targets, periodicity_);
    }
  }

  Runtime runtime_;
  FieldShape shape_;
  HaloOptions options_;
  amrex::Periodicity periodicity_;
  Array fabs_;
};

}  // namespace

std::optional<std::string> amrex_skip_reason(HaloMethod method, int ranks, bool on_gpu) {
  if (on_gpu != amrex_on_gpu) {
    return "only one of AMReX and Kokkos was built for a GPU; build both for the same device";
  }
  if (ranks > 1 && !amrex_has_mpi) return "this AMReX was built without MPI; run on one rank";
  if (method != HaloMethod::sum_deterministic) return std::nullopt;
  if (!has_deterministic_sum<Array>) return "this AMReX has no deterministic sum; use a newer one";
  if (!on_gpu) return "AMReX ignores its deterministic flag on a CPU";
  return std::nullopt;
}

std::string amrex_version() {
  return "AMReX " + amrex::Version();
}

Exchange make_amrex_exchange(const FieldShape& shape, const HaloOptions& options, int gpu_ordinal) {
  const auto field = std::make_shared<AmrexField>(shape, options, gpu_ordinal);
  return {.boxes = field->boxes(),
          .call = [field] { field->exchange(); },
          .fence = [] { amrex::Gpu::streamSynchronize(); },
          .peer = amrex_version()};
}

}  // namespace halobench::bench
