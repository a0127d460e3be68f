#pragma once

#include <algorithm>
#include <memory>
#include <type_traits>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "suites/mirror.hpp"
#include "suites/parameters.hpp"

// What the kinds that deposit into the boxes of a periodic domain share.
namespace halobench::bench {

inline Parameter cells_parameter() {
  return Parameter{"n_cell", Type::integers_xyz, 64, "Cells in the periodic domain",
                   1,        max_cells_per_side}
      .naming()
      .growing();
}

inline Parameter box_size_parameter() {
  return Parameter{
      "max_grid_size",   Type::integers_xyz, 32, "Split the domain into boxes up to this size", 1,
      max_cells_per_side}
      .naming();
}

struct PeriodicLayout {
  explicit PeriodicLayout(const Workload& workload) {
    const auto n_cell = workload.get<Index3>("n_cell");
    layout = std::make_shared<const Layout>(
        Domain{n_cell}, split_domain(n_cell, workload.get<Index3>("max_grid_size")),
        workload.ranks);
  }

  std::shared_ptr<const Layout> layout;
};

inline FieldShape periodic_shape(Workload& workload, int rank, const FieldOptions& options) {
  return {workload.shared<PeriodicLayout>(workload).layout, rank, options};
}

/// One member of each particle, on the device.
template <class Particle, class Member>
auto gather(const std::vector<Particle>& particles, Member member) {
  using T = std::invoke_result_t<Member, Particle>;
  return fill_on_host<T>("halobench::bench::particles", std::ssize(particles),
                         [&](T* values) { std::ranges::transform(particles, values, member); });
}

}  // namespace halobench::bench
