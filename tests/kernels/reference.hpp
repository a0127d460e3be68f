#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/halo/options.hpp"
#include "halobench/messages/transport_support.hpp"

namespace halobench::test {

inline constexpr std::array all_methods{
    HaloMethod::fill,       HaloMethod::fill_sync,         HaloMethod::sum_old,
    HaloMethod::sum_atomic, HaloMethod::sum_deterministic, HaloMethod::sum_gather};

/// A stored value's box, index and component.
using Site = std::tuple<int, Index3, int>;
using Values = std::map<Site, double>;
using Input = std::function<double(const Site&)>;

/// Borrowed boxes lie in falling order, with gaps between their rows, planes and components. Views
/// are LayoutRight, with the component fastest.
enum class Memory : std::uint8_t { own, shared, borrowed, views };

struct Problem {
  Domain domain;
  std::vector<Box> boxes;
  FieldOptions field;
  Memory memory = Memory::own;

  /// For this rank of MPI_COMM_WORLD.
  [[nodiscard]] FieldShape shape() const;
  [[nodiscard]] FieldShape shape(int rank, int ranks) const;
};

/// Periodic, in equal boxes.
inline Problem cube(int n_cell, int box, const FieldOptions& field) {
  return {
      {{n_cell, n_cell, n_cell}}, split_domain({n_cell, n_cell, n_cell}, {box, box, box}), field};
}

/// Whole numbers, different at each site: any order of summing them gives the same bits.
double whole_numbers(const Site& site);
/// Both signs and sixteen decades: nearly every order gives other bits.
double wide_range(const Site& site);

/// Calls `visit` for each value that `box` stores.
void for_each_site(const Problem& problem, int box, const std::function<void(const Site&)>& visit);

/// The definition, by brute force over all boxes. Sums go by box, then by z, y and x, and round to
/// the field's precision.
Values reference(const Problem& problem, const HaloOptions& options, const Input& input);

/// This rank's values after one call of the library. Collective.
Values run_library(const Problem& problem, const HaloOptions& options, const Input& input);

/// The first value whose bits differ from `expected`, in words; empty if there is none.
std::string first_difference(const Values& found, const Values& expected);

/// `transport` where this method and this MPI can use it, and else `automatic`. Collective.
Transport usable(Transport transport, HaloMethod method);

int world_rank();
int world_size();

}  // namespace halobench::test
