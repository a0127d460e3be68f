#include "reference.hpp"

#include <mpi.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <sstream>

#include "halobench/halo/plan.hpp"
#include "space.hpp"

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

template <class Visit>
void for_each_site(const Problem& problem, int box, Visit visit) {
  const Box around = problem.boxes[box].grown(problem.field.nghost + Index3{1, 1, 1});
  for (int component = 0; component < problem.field.ncomp; ++component) {
    for (int k = around.lo[2]; k <= around.hi[2]; ++k) {
      for (int j = around.lo[1]; j <= around.hi[1]; ++j) {
        for (int i = around.lo[0]; i <= around.hi[0]; ++i) {
          const Index3 point{i, j, k};
          if (is_within(problem, box, point, problem.field.nghost))
            visit(Site{box, point, component});
        }
      }
    }
  }
}

std::map<std::pair<Index3, int>, std::vector<Site>> group_copies(const Problem& problem) {
  std::map<std::pair<Index3, int>, std::vector<Site>> groups;
  for (int box = 0; box < std::ssize(problem.boxes); ++box) {
    for_each_site(problem, box, [&](const Site& site) {
      Index3 wrapped = std::get<1>(site);
      for (int axis = 0; axis < 3; ++axis) {
        const int n = problem.domain.n_cell[axis];
        if (problem.domain.periodic[axis]) wrapped[axis] = (wrapped[axis] % n + n) % n;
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

Values reference(const Problem& problem, const HaloOptions& options, const Input& input) {
  const auto is_near = [&](const Site& site, const Index3& margin) {
    return is_within(problem, std::get<0>(site), std::get<1>(site), margin);
  };
  Values values;
  for (const auto& group : group_copies(problem)) {
    const std::vector<Site>& copies = group.second;
    double sum = input(copies.front());
    for (std::size_t copy = 1; copy < copies.size(); ++copy) sum += input(copies[copy]);
    const auto owner = std::ranges::find_if(copies, [&](const Site& s) { return is_near(s, {}); });
    for (const Site& site : copies) {
      double& value = values[site] = input(site);
      if (is_sum(options.method)) {
        if (is_near(site, options.dst_nghost)) value = sum;
      } else if (owner != copies.end() &&
                 (options.method == HaloMethod::fill_sync || !is_near(site, {}))) {
        value = input(*owner);
      }
    }
  }
  return values;
}

namespace {

/// The field, and an array that holds all of this rank's values.
std::pair<Field, DeviceArray<double>> make_field(const ExecutionSpace& space,
                                                 const Problem& problem) {
  const FieldShape shape = problem.shape();
  if (problem.memory != Memory::borrowed) {
    const Field field = problem.memory == Memory::own
                            ? Field(space, shape)
                            : make_shared_field(space, shape, MPI_COMM_WORLD);
    return {field, field.values()};
  }
  std::vector<BorrowedBox> boxes;
  std::int64_t size = 0;
  for (const int box : shape.local_boxes()) {
    const Index3 n = shape.storage(box).points.extent();
    const std::int64_t plane = std::int64_t{n[0] + 1} * (n[1] + 2);
    boxes.push_back({nullptr, n[0] + 1, plane, plane * n[2] + 3});
    size += boxes.back().component_stride * problem.field.ncomp;
  }
  const auto array = allocate_zeros(space, "borrowed", size);
  for (BorrowedBox& box : boxes) {
    size -= box.component_stride * problem.field.ncomp;
    box.data = array.data() + size;
  }
  return {Field(shape, boxes), array};
}

}  // namespace

Values run_library(const Problem& problem, const HaloOptions& options, const Input& input) {
  const ExecutionSpace space = test_space();
  const auto made = make_field(space, problem);
  const Field& field = made.first;
  const DeviceArray<double>& array = made.second;
  const FieldShape& shape = field.shape();
  HaloPlan plan(space, shape, MPI_COMM_WORLD, options);
  const auto host = Kokkos::create_mirror(array);
  const auto for_each_value = [&](auto visit) {
    for (const int box : shape.local_boxes()) {
      const BoxView view(host.data() + (field.origin() - array.data()), shape.storage(box));
      for_each_site(problem, box, [&](const Site& site) {
        const Index3& point = std::get<1>(site);
        visit(site, view(point[0], point[1], point[2], std::get<2>(site)));
      });
    }
  };

  Kokkos::deep_copy(host, std::nan(""));  // padding must never be read
  for_each_value([&](const Site& site, double& value) { value = input(site); });
  for (int call = 0; call < 2; ++call) {  // the second meets buffers that the first has used
    Kokkos::deep_copy(space, array, host);
    plan.run(space, field);
  }
  Kokkos::deep_copy(host, array);
  Values values;
  for_each_value([&](const Site& site, double value) { values[site] = value; });
  return values;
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
