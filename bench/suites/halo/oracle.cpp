#include "suites/halo/oracle.hpp"

#include <sstream>

#include "core/hash.hpp"
#include "halobench/grid/field.hpp"
#include "halobench/platform/launch.hpp"
#include "suites/halo/copy_finder.hpp"

namespace halobench::bench {
namespace {

struct LocalBox {
  BoxView view;
  Point extent;
  int number;
  std::int64_t first_run;
};

/// One stored value.
struct Site {
  const Patch& patch;
  int box;
  Point point;
  int component;
  double& value;
};

/// Deals out a rank's stored values in runs along x.
struct Sites {
  static constexpr int run_length = on_gpu ? 8 : 256;

  CopyFinder finder;
  DeviceArray<LocalBox> boxes{};
  std::int64_t runs = 0;

  KOKKOS_FUNCTION static int runs_in_row(int width) { return (width - 1) / run_length + 1; }

  template <class Visit>
  KOKKOS_FUNCTION void for_each_in_run(std::int64_t run, Visit visit) const {
    std::size_t found = 0;
    for (std::size_t count = boxes.size(); count > 1; count -= count / 2) {
      if (boxes(found + count / 2).first_run <= run) found += count / 2;
    }
    const LocalBox box = boxes(found);
    const Patch patch = finder.patches(box.number);
    const int per_row = runs_in_row(box.extent[0]);
    const std::int64_t row = (run - box.first_run) / per_row;
    const std::int64_t plane = row / box.extent[1];
    const int start = static_cast<int>((run - box.first_run) % per_row) * run_length;
    const int j = box.view.lo[1] + static_cast<int>(row % box.extent[1]);
    const int k = box.view.lo[2] + static_cast<int>(plane % box.extent[2]);
    const auto component = static_cast<int>(plane / box.extent[2]);
    const int end = box.view.lo[0] + Kokkos::min(start + run_length, box.extent[0]);
    for (int i = box.view.lo[0] + start; i < end; ++i) {
      visit(Site{patch, box.number, {i, j, k}, component, box.view(i, j, k, component)});
    }
  }
};

KOKKOS_INLINE_FUNCTION std::uint64_t hash_copy(const Patch& patch, const Point& p, int component) {
  return extend_hash(patch.seed, p[0], p[1], p[2], component);
}

KOKKOS_INLINE_FUNCTION double input_at(Input input, const CopyFinder& finder, const Patch& patch,
                                       const Point& p, int component) {
  if (input == Input::positive) return 1 + ((p[0] + 3 * (p[1] & 1023) + component) & 1023) / 1024.0;
  if (input == Input::inexact)
    return static_cast<double>(static_cast<std::int64_t>(hash_copy(patch, p, component)) >> 10);
  if (input == Input::by_copy || !patch.holds(p))
    return small_integer(hash_copy(patch, p, component));
  return small_integer(
      extend_hash(0, finder.wrap(0, p[0]), finder.wrap(1, p[1]), finder.wrap(2, p[2]), component));
}

struct Load {
  Sites sites;
  Input input;

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      site.value = input_at(input, sites.finder, site.patch, site.point, site.component);
    });
  }
};

struct CountUnsound {
  Sites sites;

  KOKKOS_FUNCTION void operator()(std::int64_t run, std::int64_t& count) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      if (site.value == 0 || !Kokkos::isfinite(site.value)) ++count;
    });
  }
};

struct Mistake {
  int box;
  int i, j, k;
  int component;
  double found;
  double expected;
};

struct Tally {
  std::uint64_t digest = 0;
  std::uint64_t wrong_values = 0;
  double values_moved = 0;
  int most_copies = 1;
  Mistake example{};

  KOKKOS_FUNCTION Tally& operator+=(const Tally& other) {
    if (wrong_values == 0) example = other.example;
    digest += other.digest;
    wrong_values += other.wrong_values;
    values_moved += other.values_moved;
    most_copies = Kokkos::max(most_copies, other.most_copies);
    return *this;
  }
};

struct Check {
  Sites sites;
  Input input;
  HaloMethod method;
  Point dst_nghost;
  Point reach;  // how far another box's points can lie inside a box's valid ones

  KOKKOS_FUNCTION void operator()(std::int64_t run, Tally& tally) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      const double expected = expect(site, tally);
      tally.digest += extend_hash(hash_copy(site.patch, site.point, site.component),
                                  Kokkos::bit_cast<std::uint64_t>(site.value + 0.0));
      if (site.value != expected && tally.wrong_values++ == 0) {
        tally.example = {site.box,       site.point[0], site.point[1], site.point[2],
                         site.component, site.value,    expected};
      }
    });
  }

  KOKKOS_FUNCTION double expect(const Site& site, Tally& tally) const {
    if (site.patch.holds(site.point, reach, -1)) return original(site);
    const bool is_fill = method == HaloMethod::fill || method == HaloMethod::fill_sync;
    return is_fill ? filled(site, tally) : summed(site, tally);
  }

  [[nodiscard]] KOKKOS_FUNCTION double original(const Site& site) const {
    return input_at(input, sites.finder, site.patch, site.point, site.component);
  }

  KOKKOS_FUNCTION double filled(const Site& site, Tally& tally) const {
    if (method == HaloMethod::fill && site.patch.holds(site.point)) return original(site);
    bool has_owner = false;
    double value = 0;
    sites.finder.for_each_copy(site.point, {}, [&](const Patch& patch, const Point& copy) {
      if (has_owner) return;
      has_owner = true;
      value = input_at(input, sites.finder, patch, copy, site.component);
      const bool is_own = &patch == &sites.finder.patches(site.box) && copy[0] == site.point[0] &&
                          copy[1] == site.point[1] && copy[2] == site.point[2];
      if (!is_own) tally.values_moved += 2;
    });
    return has_owner ? value : original(site);
  }

  KOKKOS_FUNCTION double summed(const Site& site, Tally& tally) const {
    if (!site.patch.holds(site.point, dst_nghost)) return original(site);
    double sum = 0;
    int copies = 0;
    int targets = 0;
    sites.finder.for_each_copy(site.point, sites.finder.nghost,
                               [&](const Patch& patch, const Point& copy) {
                                 sum += input_at(input, sites.finder, patch, copy, site.component);
                                 ++copies;
                                 if (patch.holds(copy, dst_nghost)) ++targets;
                               });
    // Each copy need be read only once, however many targets it has.
    if (copies > 1) tally.values_moved += 1 + static_cast<double>(copies) / targets;
    tally.most_copies = Kokkos::max(tally.most_copies, copies);
    return sum;
  }
};

std::string describe(const Mistake& mistake) {
  std::ostringstream text;
  text.precision(17);
  text << "point " << to_string(Index3{mistake.i, mistake.j, mistake.k}) << " of box "
       << mistake.box << ", component " << mistake.component << ", is " << mistake.found << ", not "
       << mistake.expected;
  return text.str();
}

}  // namespace

struct Oracle::State {
  ExecutionSpace space;
  Sites sites;
  Point reach{};
};

Oracle::Oracle(const FieldShape& shape, const std::vector<StoredBox>& boxes)
    : state_(std::make_unique<State>(State{{}, {CopyFinder({}, shape)}})) {
  Sites& sites = state_->sites;
  std::vector<LocalBox> local;
  for (const auto& [array, storage] : boxes) {
    const Index3 n = storage.points.extent();
    local.push_back({{array, storage}, to_point(n), shape.local_boxes()[local.size()], sites.runs});
    sites.runs += std::int64_t{Sites::runs_in_row(n[0])} * n[1] * n[2] * shape.options().ncomp;
  }
  sites.boxes = upload(state_->space, "halobench::check::boxes", local);
  for (int axis = 0; axis < 3; ++axis) {
    state_->reach[axis] = shape.options().nghost[axis] + (shape.options().nodal[axis] ? 1 : 0);
  }
}

Oracle::~Oracle() = default;

void Oracle::load(Input input) const {
  const auto& [space, sites, reach] = *state_;
  Kokkos::parallel_for("halobench::check::load", LongRange(space, 0, sites.runs),
                       Load{sites, input});
  space.fence("halobench::check::load");
}

Findings Oracle::check(Input input, const HaloOptions& options) const {
  const auto& [space, sites, reach] = *state_;
  Tally tally;
  Kokkos::parallel_reduce("halobench::check::compare", LongRange(space, 0, sites.runs),
                          Check{sites, input, options.method, to_point(options.dst_nghost), reach},
                          tally);
  return {tally.digest, tally.wrong_values, tally.wrong_values > 0 ? describe(tally.example) : "",
          tally.values_moved * sizeof(double), tally.most_copies};
}

bool Oracle::is_finite_and_non_zero() const {
  const auto& [space, sites, reach] = *state_;
  std::int64_t unsound = 0;
  Kokkos::parallel_reduce("halobench::check::soundness", LongRange(space, 0, sites.runs),
                          CountUnsound{sites}, unsound);
  return unsound == 0;
}

}  // namespace halobench::bench
