#include "core/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "halobench/deposit/slice.hpp"
#include "suites/field_costs.hpp"
#include "suites/particle_mesh/bench.hpp"
#include "suites/particle_mesh/share.hpp"

namespace halobench::bench {
namespace {

constexpr FieldOptions mass_field{.nghost = {2, 2, 2}};
constexpr std::int64_t bytes_per_particle = 4 * sizeof(double) + sizeof(int);

// In the order of MeshMethod.
const std::vector<Variant> methods{
    {"atomic", Origin::published, "particle_mesh", "Atomic adds, then the atomic SumBoundary",
     false},
    {"reproducible", Origin::ours, "particle_mesh",
     "Exact sums, with the same bits for any ranks, boxes and threads"}};

std::vector<Parameter> mesh_parameters() {
  constexpr double most = max_particles;
  return {
      {.name = "n_cell",
       .type = Type::integers_xyz,
       .default_value = 64,
       .help = "Cells in the periodic domain",
       .min = 1,
       .max = max_cells_per_side,
       .names_case = true,
       .growth = Growth::with_ranks},
      {.name = "max_grid_size",
       .type = Type::integers_xyz,
       .default_value = 32,
       .help = "Split the domain into boxes up to this size",
       .min = 1,
       .max = max_cells_per_side,
       .names_case = true},
      {.name = "particles",
       .type = Type::integer,
       .default_value = 100'000,
       .help = "On all ranks together",
       .max = most,
       .names_case = true,
       .growth = Growth::with_ranks},
      {.name = "distribution",
       .type = Type::choice,
       .default_value = "uniform",
       .help = "Clustered is Gaussian round the domain's centre",
       .choices = {"uniform", "clustered"}},
      {"shape_order", Type::integer, 1, "Degree of the particles' B-spline; 1 is cloud-in-cell", 0,
       max_shape_order},
      repeats_parameter(20),
      {"bad_particles", Type::integer, 0, "How many are put outside their box or made NaN", 0,
       most},
  };
}

class MeshTrial final : public Trial {
 public:
  MeshTrial(MeshBench& bench, MeshMethod method, int repeats, std::int64_t particles, double cells)
      : bench_(bench), method_(method), repeats_(repeats), particles_(particles), cells_(cells) {
    bench_.use(method);
  }

  Verdict check(bool may_repeat) override {
    std::set<std::uint64_t> digests;
    MeshOutcome outcome;
    double mass_error = 0;
    for (int repeat = 0; repeat < (may_repeat ? repeats_ : 1) && outcome.fault.empty(); ++repeat) {
      call();
      outcome = bench_.inspect();
      digests.insert(outcome.digest);
      mass_error = std::max(mass_error, outcome.mass_error);
    }
    if (outcome.fault.empty() && method_ == MeshMethod::reproducible && digests.size() > 1) {
      outcome.fault = fmt::format("its repeats gave {} different results", digests.size());
    }
    return {format_digest(outcome.digest),
            outcome.fault,
            static_cast<double>(particles_ * bytes_per_particle) + cells_ * sizeof(double),
            {{"particles", particles_},
             {"distinct_results", digests.size()},
             {"mass_error", mass_error},
             {"rejected", outcome.rejected}}};
  }

  void call() override { bench_.run(); }
  void fence() override {}  // a call ends with its own
  bool is_data_sound() override { return bench_.inspect().fault.empty(); }
  Json figures() override { return {{"workspace_bytes", bench_.workspace_bytes()}}; }

 private:
  MeshBench& bench_;
  MeshMethod method_;
  int repeats_;
  std::int64_t particles_;
  double cells_;
};

class MeshWorkload final : public Workload {
 public:
  MeshWorkload(const Json& parameters, int ranks)
      : problem_{parameters["particles"],
                 std::min(parameters["bad_particles"], parameters["particles"]),
                 parameters["distribution"] == "clustered", parameters["shape_order"]},
        n_cell_(parameters["n_cell"]),
        max_grid_size_(parameters["max_grid_size"]),
        repeats_(parameters["repeats"]),
        ranks_(ranks) {}

  [[nodiscard]] double least_bytes() const override {
    return stored_bytes(n_cell_, max_grid_size_, mass_field) +
           static_cast<double>(problem_.particles * bytes_per_particle);
  }

  Footprint footprint(const std::vector<const Variant*>& variants, int rank) override {
    const FieldShape shape = shape_for(rank);
    Footprint needs = field_footprint(shape, {{HaloMethod::sum_atomic}});
    if (std::ranges::count(variants, MeshMethod::reproducible,
                           [](const Variant* one) { return method_of(*one); }) > 0) {
      // Its sums are stored, and travel, as a field of two components would.
      needs = field_footprint(shape.with_components(2), {{HaloMethod::sum_gather}});
      needs.device_bytes += shape.size() * std::int64_t{sizeof(double) + sizeof(std::uint8_t)};
    }

    // A cluster may fall to one rank.
    const std::int64_t particles =
        problem_.is_clustered ? problem_.particles
                              : problem_.particles * needs.boxes / std::ssize(layout_->boxes());
    const std::int64_t field_bytes = shape.size() * std::int64_t{sizeof(double)};
    constexpr std::int64_t sorting_bytes = 2 * sizeof(int);
    needs.device_bytes += particles * (bytes_per_particle + sorting_bytes);
    needs.host_bytes +=
        3 * particles * std::int64_t{sizeof(MeshShare::Particle)} +  // to grow and sort
        shape.size() * std::int64_t{sizeof(ExpectedSum)};
    needs.staging_bytes += field_bytes;
    return needs;
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& /*variant*/, const TransportSupport& /*support*/) const override {
    return std::nullopt;
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& ranks) override {
    if (!bench_) bench_ = std::make_unique<MeshBench>(problem_, shape_for(ranks.rank()), ranks);
    return std::make_unique<MeshTrial>(*bench_, method_of(variant), repeats_, problem_.particles,
                                       1.0 * n_cell_[0] * n_cell_[1] * n_cell_[2]);
  }

 private:
  static MeshMethod method_of(const Variant& variant) {
    return variant_of<MeshMethod>(methods, variant);
  }

  FieldShape shape_for(int rank) {
    if (!layout_) {
      layout_ = std::make_shared<const Layout>(Domain{n_cell_},
                                               split_domain(n_cell_, max_grid_size_), ranks_);
    }
    return {layout_, rank, mass_field};
  }

  MeshProblem problem_;
  Index3 n_cell_;
  Index3 max_grid_size_;
  int repeats_;
  int ranks_;
  std::shared_ptr<const Layout> layout_;
  std::unique_ptr<MeshBench> bench_;
};

const bool is_registered =
    register_suite({.kind = "particle_mesh",
                    .help = "particle masses into many boxes, then SumBoundary",
                    .parameters = mesh_parameters(),
                    .variants = methods,
                    .make_workload =
                        [](const Json& parameters, int ranks, InputFiles& /*files*/) {
                          return std::make_unique<MeshWorkload>(parameters, ranks);
                        },
                    .columns = {{"ns / particle", "particles", Unit::nanoseconds_each},
                                {"Extra memory", "workspace_bytes", Unit::bytes},
                                {"Distinct results", "distinct_results", Unit::count},
                                {"Mass error", "mass_error", Unit::scientific},
                                {"Rejected", "rejected", Unit::count}},
                    .how_to_shrink = "lower n_cell or particles, or use more nodes"});

}  // namespace
}  // namespace halobench::bench
