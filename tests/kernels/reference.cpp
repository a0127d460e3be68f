#include "reference.hpp"

#include <mpi.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <sstream>

#include "halobench/halo/plan.hpp"
#include "space.hpp"
#include "test_field.hpp"

namespace halobench::test {
namespace {

bool is_within(const Problem& problem, int box, const Index3& point, const Index3& margin) {
  bool inside = true;
  for (int axis = 0; axis < 3; ++axis) {
    const int hi = problem.boxes[box].hi[axis] + (problem.field.nodal[axis] ? 1 : 0);
    inside = inside && point[axis] >= problem.boxes[box].lo[axis] - margin[axis] &&
             point[axis] <= hi + margin[axis];
  }
  return inside;
}

std::map<std::pair<Index3, int>, std::vector<Site>> group_copies(const Problem& problem) {
  std::map<std::pair<Index3, int>, std::vector<Site>> groups;
  for (int box = 0; box < std::ssize(problem.boxes); ++box) {
    for_each_site(problem, box, [&](const Site& site) {
      Index3 wrapped = std::get<1>(site);
      for (int axis = 0; axis < 3; ++axis) {
        const int n = problem.domain.n_cell[axis];
        if (problem.domain.periodic[axis] && n > 0) wrapped[axis] = (wrapped[axis] % n + n) % n;
      }
      groups[{wrapped, std::get<2>(site)}].push_back(site);
    });
  }
  return groups;
}

std::uint64_t scramble(const Site& site) {
  const auto& [box, point, component] = site;
  std::uint64_t state = 1;
  for (const int word : {box, point[0], point[1], point[2], component}) {
    state = (state + static_cast<std::uint64_t>(word)) * 6364136223846793005U;
    state ^= state >> 29;
  }
  return state;
}

}  // namespace

void for_each_site(const Problem& problem, int box, const std::function<void(const Site&)>& visit) {
  const Box around = problem.boxes[box].grown(problem.field.nghost + Index3{1, 1, 1});
  for (int component = 0; component < problem.field.ncomp; ++component) {
    for_each_tile(around, around.lo, {1, 1, 1}, [&](const Box& point) {
      if (is_within(problem, box, point.lo, problem.field.nghost))
        visit({box, point.lo, component});
    });
  }
}

Transport usable(Transport transport, HaloMethod method) {
  const bool is_refused = TransportSupport::of(MPI_COMM_WORLD).why_unusable(transport) ||
                          mismatch(method, transport) != nullptr;
  return is_refused ? Transport::automatic : transport;
}

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

FieldShape Problem::shape() const {
  return shape(world_rank(), world_size());
}

FieldShape Problem::shape(int rank, int ranks) const {
  return {std::make_shared<const Layout>(domain, boxes, ranks), rank, field};
}

double whole_numbers(const Site& site) {
  return static_cast<double>(scramble(site) >> 34) + 1;
}

double wide_range(const Site& site) {
  const std::uint64_t bits = scramble(site);
  return std::ldexp(static_cast<double>(bits >> 11) - 0x1p52, static_cast<int>(bits % 53) - 80);
}

namespace {

/// One method's definition, on the copies of one physical point.
struct Definition {
  const Problem& problem;
  const HaloOptions& options;
  Values& values;

  [[nodiscard]] bool is_near(const Site& site, const Index3& margin) const {
    return is_within(problem, std::get<0>(site), std::get<1>(site), margin);
  }
  [[nodiscard]] bool is_active(const Site& site) const {
    return is_near(site, options.active_nghost.value_or(problem.field.nghost));
  }
  [[nodiscard]] double rounded(double value) const {
    return problem.field.precision == Precision::float32 ? static_cast<float>(value) : value;
  }

  void sum(const std::vector<Site>& copies) const {
    double total = -0.0;  // adding it changes nothing
    for (const Site& site : copies) {
      if (is_active(site)) total = rounded(total + values[site]);
    }
    for (const Site& site : copies) {
      if (is_near(site, options.dst_nghost))
        values[site] = is_active(site) ? total : rounded(total + values[site]);
    }
  }

  void fill(const std::vector<Site>& copies) const {
    const auto owner = std::ranges::find_if(copies, [&](const Site& s) { return is_near(s, {}); });
    if (owner == copies.end()) return;
    for (const Site& site : copies) {
      if (is_active(site) && (options.method == HaloMethod::fill_sync || !is_near(site, {})))
        values[site] = values[*owner];
    }
  }
};

}  // namespace

Values reference(const Problem& problem, const HaloOptions& options, const Input& input) {
  Values values;
  const Definition definition{problem, options, values};
  for (const auto& [point, copies] : group_copies(problem)) {
    for (const Site& site : copies) values[site] = definition.rounded(input(site));
    is_sum(options.method) ? definition.sum(copies) : definition.fill(copies);
  }
  return values;
}

Values run_library(const Problem& problem, const HaloOptions& options, const Input& input) {
  const TestField field(problem);
  HaloPlan plan(test_space(), field.get().shape(), MPI_COMM_WORLD, options);
  for (int call = 0; call < 2; ++call) {  // the second meets buffers that the first has used
    field.load(input);
    plan.run(test_space(), field.get());
  }
  return field.read();
}

std::string first_difference(const Values& found, const Values& expected) {
  for (const auto& [site, value] : found) {
    const double wanted = expected.at(site);
    if (std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(wanted)) continue;
    std::ostringstream text;
    text.precision(17);
    text << "box " << std::get<0>(site) << ", point " << to_string(std::get<1>(site))
         << ", component " << std::get<2>(site) << ": " << value << ", not " << wanted;
    return text.str();
  }
  return "";
}

}  // namespace halobench::test
