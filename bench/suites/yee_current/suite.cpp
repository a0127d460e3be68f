// The kind `yee_current`: a plasma's current onto the edges of a Yee grid, then SumBoundary.
#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "halobench/deposit/slice.hpp"
#include "halobench/deposit/views.hpp"
#include "suites/box_particles.hpp"
#include "suites/field_costs.hpp"
#include "suites/yee_current/plasma.hpp"

namespace halobench::bench {
namespace {

constexpr std::int64_t bytes_per_particle = 7 * sizeof(double) + sizeof(int);

double cells_in(const Index3& n_cell) {
  return 1.0 * n_cell[0] * n_cell[1] * n_cell[2];
}

YeeProblem read_problem(const Workload& workload) {
  const auto order = workload.get<std::string>("order");
  YeeProblem problem{workload.get<double>("particles_per_cell"), workload.get<int>("shape_order")};
  if (workload.get<std::string>("scheme") == "direct") problem.scheme = CurrentScheme::direct;
  if (order == "drifted") problem.order = PlasmaOrder::drifted;
  if (order == "shuffled") problem.order = PlasmaOrder::shuffled;
  problem.bad_particles = std::min(workload.get<std::int64_t>("bad_particles"),
                                   count_particles(problem, workload.get<Index3>("n_cell")));
  return problem;
}

/// The ghosts that WarpX gives J before any filter.
FieldOptions current_field(const Workload& workload) {
  const int nghost = workload.get<int>("shape_order") + 1;
  return {.nghost = {nghost, nghost, nghost}};
}

std::array<FieldShape, 3> shapes_for(Workload& workload, int rank) {
  return yee_shapes(periodic_shape(workload, rank, current_field(workload)));
}

/// One rank's particles, fields and reference, which all variants share.
struct YeeCase {
  YeeCase(const Workload& workload, const std::array<FieldShape, 3>& shapes)
      : problem(read_problem(workload)),
        share(problem, shapes),
        currents{Field(space, shapes[0]), Field(space, shapes[1]), Field(space, shapes[2])} {
    for (int axis = 0; axis < 3; ++axis) {
      positions[axis] =
          gather(share.particles, [&](const auto& one) { return one.position[axis]; });
      momenta[axis] = gather(share.particles, [&](const auto& one) { return one.momentum[axis]; });
    }
    weights = gather(share.particles, [](const auto& one) { return one.weight; });
    boxes = gather(share.particles, [](const auto& one) { return one.box; });
  }

  /// Returns how many particles were rejected.
  std::int64_t run(YeeDeposit& deposit) const {
    return deposit
        .run(space, yee_particles(positions, momenta, weights, boxes), currents[0], currents[1],
             currents[2])
        .rejected;
  }

  /// The digest takes a node that boxes share once, from the box that has the cell with its index.
  void check_component(int c, std::uint64_t& digest, WrongValues& wrong) const {
    const FieldShape& shape = currents[c].shape();
    const auto values = on_host(currents[c].values());
    for (const int box : shape.local_boxes()) {
      const Box valid = shape.valid(box);
      const BoxStorage& storage = shape.storage(box);
      for_each_tile(valid, valid.lo, {1, 1, 1}, [&](const Box& point) {
        const double value = values(storage.offset_of(point.lo));
        const ExpectedSum& expected = share.sums[c][storage.offset_of(point.lo)];
        if (!expected.admits(value)) wrong.add(point.lo, value, expected.sum);
        if (!intersection(point, shape.layout().boxes()[box]).empty()) {
          digest += extend_hash(digest_term(point.lo, value), c);
        }
      });
    }
  }

  /// Collective.
  Verdict check(YeeDeposit& deposit, const Ranks& ranks) const {
    // The last call's answer must not stand in for this one's.
    for (const Field& current : currents) Kokkos::deep_copy(space, current.values(), -1);
    const auto rejected =
        static_cast<std::int64_t>(ranks.sum(static_cast<std::uint64_t>(run(deposit))));
    std::uint64_t digest = 0;
    WrongValues wrong;
    const FieldShape& shape = currents[0].shape();
    std::int64_t bytes = std::ssize(share.particles) * bytes_per_particle;
    for (int c = 0; c < 3; ++c) {
      check_component(c, digest, wrong);
      for (const int box : shape.local_boxes()) {
        bytes += currents[c].shape().valid(box).volume() * std::int64_t{sizeof(double)};
      }
    }
    Verdict verdict{digest,
                    describe_faults({ranks.sum(wrong.count), ranks.first(wrong.example)}, rejected,
                                    problem.bad_particles),
                    static_cast<double>(bytes),
                    {{"particles", count_particles(problem, shape.layout().domain().n_cell)},
                     {"rejected", rejected}}};
    verdict.notes = note_idle_ranks(shape, ranks);
    return verdict;
  }

  ExecutionSpace space;
  YeeProblem problem;
  PlasmaShare share;
  std::array<Field, 3> currents;
  std::array<DeviceArray<double>, 3> positions;
  std::array<DeviceArray<double>, 3> momenta;
  DeviceArray<double> weights;
  DeviceArray<int> boxes;
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  const YeeCase& yee = workload.shared<YeeCase>(workload, shapes_for(workload, ranks.rank()));
  const auto deposit =
      std::make_shared<YeeDeposit>(yee.space, yee.currents[0].shape(), ranks.comm(),
                                   YeeOptions{.method = variant.as<YeeMethod>(),
                                              .scheme = yee.problem.scheme,
                                              .shape_order = yee.problem.shape_order,
                                              .hi = workload.get<std::array<double, 3>>("n_cell"),
                                              .dt = YeeProblem::dt,
                                              .charge = YeeProblem::charge,
                                              .tuning = read_tuning<DepositTuning>(workload)});
  return {.work = {[&yee, deposit] { yee.run(*deposit); }, no_fence},
          .check = [&yee, &ranks, deposit] { return yee.check(*deposit, ranks); },
          .repeats = workload.get<int>("repeats"),
          .figures =
              [&ranks, deposit] {
                return Values{{"workspace_bytes", ranks.most(deposit->workspace_bytes())}};
              }};
}

double least_bytes(Workload& workload) {
  const auto n_cell = workload.get<Index3>("n_cell");
  return 3 * stored_bytes(n_cell, workload.get<Index3>("max_grid_size"), current_field(workload)) +
         workload.get<double>("particles_per_cell") * cells_in(n_cell) * bytes_per_particle;
}

Footprint footprint(Workload& workload, const Variants& /*variants*/, int rank) {
  const auto shapes = shapes_for(workload, rank);
  // Exact sums are stored, and travel, as fields of two components would.
  Footprint needs = field_footprint(
      {shapes[0].with_components(2), shapes[1].with_components(2), shapes[2].with_components(2)},
      {HaloMethod::sum_gather});
  double cells = 0;
  for (const int box : shapes[0].local_boxes())
    cells += cells_in(shapes[0].layout().boxes()[box].extent());
  const std::int64_t particles = std::llround(cells * workload.get<double>("particles_per_cell"));
  require_particle_count(particles);
  const std::int64_t points = shapes[0].size() + shapes[1].size() + shapes[2].size();
  needs.device_bytes += 2 * points * std::int64_t{sizeof(double)} +
                        2 * particles * bytes_per_particle;  // as much again for binning
  needs.host_bytes += 3 * particles * std::int64_t{sizeof(PlasmaShare::Particle)} +  // to grow
                      points * std::int64_t{sizeof(ExpectedSum)};
  needs.staging_bytes += std::max(points, particles) * std::int64_t{sizeof(double)};
  return needs;
}

std::vector<Parameter> yee_parameters() {
  constexpr double most_per_cell = 1 << 20;
  return with_tuning_parameters<DepositTuning>({
      cells_parameter(),
      box_size_parameter(),
      Parameter{"particles_per_cell", Type::number, 8, "On average", 0, most_per_cell}.naming(),
      Parameter{"shape_order", Type::integer, 3, "Degree of the particles' B-spline", 1,
                max_shape_order}
          .naming(),
      choice("scheme", "Esirkepov's conserves charge", {"esirkepov", "direct"}),
      choice("order", "As born; moved on by five steps; or that, shuffled in each box",
             {"lattice", "drifted", "shuffled"}),
      repeats_parameter(2),
      {"bad_particles", Type::integer, 0, "How many are put outside their box or made NaN", 0,
       max_particles},
  });
}

const bool is_registered = register_suite(
    {.kind = "yee_current",
     .help = "WarpX's current deposition in 3D, then SumBoundary",
     .parameters = yee_parameters(),
     // In the order of YeeMethod.
     .variants =
         {{"global", "A thread for each particle, and atomic adds", Origin::published, false},
          {"shared", "Tiles with sums of their own, term by term", Origin::published, false},
          {"adaptive", "Bins runs of particles, and adds whole rows of terms", Origin::ours, false},
          {"reproducible",
           "Adaptive with exact sums: the same bits for any ranks, boxes and threads"}},
     .set_up = set_up,
     .least_bytes = least_bytes,
     .footprint = footprint,
     .columns = {{"ns / particle", "particles", Unit::nanoseconds_each},
                 {"Extra memory", "workspace_bytes", Unit::bytes},
                 {"Distinct results", "distinct_results", Unit::count},
                 {"Rejected", "rejected", Unit::count}},
     .how_to_shrink = "lower n_cell or particles_per_cell, or use more nodes"});

}  // namespace
}  // namespace halobench::bench
