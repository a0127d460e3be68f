// The kind `particle_mesh`: masses into the boxes of a periodic domain, then SumBoundary.
#include <algorithm>
#include <cmath>

#include "halobench/deposit/mesh.hpp"
#include "halobench/deposit/slice.hpp"
#include "suites/box_particles.hpp"
#include "suites/field_costs.hpp"
#include "suites/mirror.hpp"
#include "suites/parameters.hpp"
#include "suites/particle_mesh/share.hpp"

namespace halobench::bench {
namespace {

constexpr FieldOptions mass_field{.nghost = {2, 2, 2}};
constexpr std::int64_t bytes_per_particle = 4 * sizeof(double) + sizeof(int);

MeshProblem read_problem(const Workload& workload) {
  const auto particles = workload.get<std::int64_t>("particles");
  return {particles, std::min(workload.get<std::int64_t>("bad_particles"), particles),
          workload.get<std::string>("distribution") == "clustered",
          workload.get<int>("shape_order")};
}

FieldShape shape_for(Workload& workload, int rank) {
  return periodic_shape(workload, rank, mass_field);
}

/// One rank's particles, field and reference, which all variants share.
struct MeshCase {
  MeshCase(const Workload& workload, const FieldShape& shape)
      : problem(read_problem(workload)), share(problem, shape), field(space, shape) {
    for (int axis = 0; axis < 3; ++axis) {
      positions[axis] =
          gather(share.particles, [&](const auto& one) { return one.position[axis]; });
    }
    masses = gather(share.particles, [](const auto& one) { return one.mass; });
    boxes = gather(share.particles, [](const auto& one) { return one.box; });
  }

  /// Returns how many particles were rejected.
  std::int64_t run(MeshDeposit& deposit) const {
    const auto& [x, y, z] = positions;
    return deposit
        .run(space,
             {std::ssize(share.particles),
              {x.data(), y.data(), z.data()},
              masses.data(),
              boxes.data()},
             field)
        .rejected;
  }

  /// Collective.
  Verdict check(MeshDeposit& deposit, const Ranks& ranks) const {
    // The last call's answer must not stand in for this one's.
    Kokkos::deep_copy(space, field.values(), -1);
    const auto rejected =
        static_cast<std::int64_t>(ranks.sum(static_cast<std::uint64_t>(run(deposit))));
    const FieldShape& shape = field.shape();
    const auto values = on_host(field.values());
    std::uint64_t digest = 0;
    std::int64_t bytes = std::ssize(share.particles) * bytes_per_particle;
    long double mass = 0;
    WrongValues wrong;
    for (const int box : shape.local_boxes()) {
      const Box valid = shape.valid(box);
      const BoxStorage& storage = shape.storage(box);
      bytes += valid.volume() * std::int64_t{sizeof(double)};
      for_each_tile(valid, valid.lo, {valid.extent()[0], 1, 1}, [&](const Box& row) {
        long double row_mass = 0;
        for (Index3 cell = row.lo; cell[0] <= row.hi[0]; ++cell[0]) {
          const double value = values(storage.offset_of(cell));
          const ExpectedSum& expected = share.sums[storage.offset_of(cell)];
          digest += digest_term(cell, value);
          row_mass += value;
          if (!expected.admits(value)) wrong.add(cell, value, expected.sum);
        }
        mass += row_mass;
      });
    }
    const long double missing = std::abs(ranks.sum(mass) - share.total_mass);
    const auto error =
        static_cast<double>(share.total_mass > 0 ? missing / share.total_mass : missing);
    return {digest,
            describe_faults({ranks.sum(wrong.count), ranks.first(wrong.example)}, rejected,
                            problem.bad_particles),
            static_cast<double>(bytes),
            {{"particles", problem.particles}, {"mass_error", error}, {"rejected", rejected}}};
  }

  ExecutionSpace space;
  MeshProblem problem;
  MeshShare share;
  Field field;
  std::array<DeviceArray<double>, 3> positions;
  DeviceArray<double> masses;
  DeviceArray<int> boxes;
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  const MeshCase& mesh = workload.shared<MeshCase>(workload, shape_for(workload, ranks.rank()));
  const auto deposit =
      std::make_shared<MeshDeposit>(mesh.space, mesh.field.shape(), ranks.comm(),
                                    MeshOptions{variant.as<MeshMethod>(),
                                                mesh.problem.shape_order,
                                                {0, 0, 0},
                                                workload.get<std::array<double, 3>>("n_cell")});
  const auto check = [&mesh, &ranks, deposit, worst = 0.0]() mutable {
    Verdict verdict = mesh.check(*deposit, ranks);
    worst = std::max(worst, verdict.figures.get<double>("mass_error"));
    verdict.figures.set("mass_error", worst);
    verdict.notes = note_idle_ranks(mesh.field.shape(), ranks);
    return verdict;
  };
  return {.work = {[&mesh, deposit] { mesh.run(*deposit); }, no_fence},
          .check = check,
          .repeats = workload.get<int>("repeats"),
          .figures = [&ranks, deposit] {
            return Values{{"workspace_bytes", ranks.most(deposit->workspace_bytes())}};
          }};
}

double least_bytes(Workload& workload) {
  return stored_bytes(workload.get<Index3>("n_cell"), workload.get<Index3>("max_grid_size"),
                      mass_field) +
         workload.get<double>("particles") * bytes_per_particle;
}

Footprint footprint(Workload& workload, const Variants& variants, int rank) {
  const MeshProblem problem = read_problem(workload);
  const FieldShape shape = shape_for(workload, rank);
  Footprint needs;
  if (std::ranges::count(variants, MeshMethod::reproducible, &Variant::as<MeshMethod>) > 0) {
    // Its sums are stored, and travel, as a field of two components would.
    needs = field_footprint({shape.with_components(2)}, {HaloMethod::sum_gather});
    needs.device_bytes += shape.size() * std::int64_t{sizeof(double) + sizeof(std::uint8_t)};
  } else {
    needs = field_footprint({shape}, {HaloMethod::sum_atomic});
  }

  // A cluster may fall to one rank.
  const std::int64_t particles =
      problem.is_clustered ? problem.particles
                           : problem.particles * needs.boxes / std::ssize(shape.layout().boxes());
  needs.device_bytes += 2 * particles * bytes_per_particle;  // as much again for binning
  needs.host_bytes +=
      3 * particles * std::int64_t{sizeof(MeshShare::Particle)} +  // to grow and sort
      shape.size() * std::int64_t{sizeof(ExpectedSum)};
  needs.staging_bytes += shape.size() * std::int64_t{sizeof(double)};
  return needs;
}

std::vector<Parameter> mesh_parameters() {
  constexpr double most = max_particles;
  return {
      cells_parameter(),
      box_size_parameter(),
      Parameter{"particles", Type::integer, 100'000, "On all ranks together", 0, most}
          .naming()
          .growing(),
      choice("distribution", "Clustered is Gaussian round the domain's centre",
             {"uniform", "clustered"}),
      {"shape_order", Type::integer, 1, "Degree of the particles' B-spline; 1 is cloud-in-cell", 0,
       max_shape_order},
      repeats_parameter(20),
      {"bad_particles", Type::integer, 0, "How many are put outside their box or made NaN", 0,
       most},
  };
}

const bool is_registered = register_suite(
    {.kind = "particle_mesh",
     .help = "particle masses into many boxes, then SumBoundary",
     .parameters = mesh_parameters(),
     // In the order of MeshMethod.
     .variants = {{"atomic", "Atomic adds, then the atomic SumBoundary", Origin::published, false},
                  {"reproducible",
                   "Exact sums, with the same bits for any ranks, boxes and threads"}},
     .set_up = set_up,
     .least_bytes = least_bytes,
     .footprint = footprint,
     .columns = {{"ns / particle", "particles", Unit::nanoseconds_each},
                 {"Extra memory", "workspace_bytes", Unit::bytes},
                 {"Distinct results", "distinct_results", Unit::count},
                 {"Mass error", "mass_error", Unit::scientific},
                 {"Rejected", "rejected", Unit::count}},
     .how_to_shrink = "lower n_cell or particles, or use more nodes"});

}  // namespace
}  // namespace halobench::bench
