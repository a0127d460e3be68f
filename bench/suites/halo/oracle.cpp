#include "suites/halo/oracle.hpp"

#include <algorithm>
#include <sstream>

#include "core/hash.hpp"
#include "halobench/grid/field.hpp"
#include "halobench/platform/launch.hpp"
#include "suites/halo/copy_finder.hpp"

namespace halobench::bench {
namespace {

struct LocalBox {
  BoxView doubles;
  FloatBoxView floats;  ///< in single precision, instead
  Point lo;
  Point extent;
  int number;
  std::int64_t first_run;
};

/// One stored value.
struct Site {
  const Patch& patch;
  int box;
  Point point;
  int component;  ///< its number runs on from the earlier fields
  double* as_double;
  float* as_float;

  [[nodiscard]] KOKKOS_FUNCTION double value() const {
    return as_double != nullptr ? *as_double : *as_float;
  }
  KOKKOS_FUNCTION void set(double value) const {
    if (as_double != nullptr) {
      *as_double = value;
    } else {
      *as_float = static_cast<float>(value);
    }
  }
  /// To the field's precision.
  [[nodiscard]] KOKKOS_FUNCTION double rounded(double value) const {
    return as_double != nullptr ? value : static_cast<float>(value);
  }
};

/// Deals out a rank's stored values of one field in runs along x.
struct Sites {
  static constexpr int run_length = on_gpu ? 8 : 256;

  CopyFinder finder;
  DeviceArray<LocalBox> boxes{};
  std::int64_t runs = 0;
  int first_component = 0;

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
    const int j = box.lo[1] + static_cast<int>(row % box.extent[1]);
    const int k = box.lo[2] + static_cast<int>(plane % box.extent[2]);
    const auto component = static_cast<int>(plane / box.extent[2]);
    const int end = box.lo[0] + Kokkos::min(start + run_length, box.extent[0]);
    for (int i = box.lo[0] + start; i < end; ++i) {
      const bool is_double = box.doubles.data != nullptr;
      visit(Site{patch,
                 box.number,
                 {i, j, k},
                 first_component + component,
                 is_double ? &box.doubles(i, j, k, component) : nullptr,
                 is_double ? nullptr : &box.floats(i, j, k, component)});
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
  return small_integer(extend_hash(0, finder.into_domain(0, p[0]), finder.into_domain(1, p[1]),
                                   finder.into_domain(2, p[2]), component));
}

struct Load {
  Sites sites;
  Input input;

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      site.set(input_at(input, sites.finder, site.patch, site.point, site.component));
    });
  }
};

struct CountUnsound {
  Sites sites;

  KOKKOS_FUNCTION void operator()(std::int64_t run, std::int64_t& count) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      if (site.value() == 0 || !Kokkos::isfinite(site.value())) ++count;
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
  Point active_nghost;
  Point dst_nghost;
  Point reach;  // how far another box's points can lie inside a box's valid ones

  KOKKOS_FUNCTION void operator()(std::int64_t run, Tally& tally) const {
    sites.for_each_in_run(run, [&](const Site& site) {
      const double expected = expect(site, tally);
      tally.digest += extend_hash(hash_copy(site.patch, site.point, site.component),
                                  Kokkos::bit_cast<std::uint64_t>(site.value() + 0.0));
      if (site.value() != expected && tally.wrong_values++ == 0) {
        tally.example = {site.box,       site.point[0], site.point[1], site.point[2],
                         site.component, site.value(),  expected};
      }
    });
  }

  KOKKOS_FUNCTION double expect(const Site& site, Tally& tally) const {
    if (site.patch.holds(site.point, reach, -1)) return original(site);
    const bool is_fill = method == HaloMethod::fill || method == HaloMethod::fill_sync;
    return is_fill ? filled(site, tally) : summed(site, tally);
  }

  [[nodiscard]] KOKKOS_FUNCTION double input_of(const Site& site, const Patch& patch,
                                                const Point& copy) const {
    return site.rounded(input_at(input, sites.finder, patch, copy, site.component));
  }
  [[nodiscard]] KOKKOS_FUNCTION double original(const Site& site) const {
    return input_of(site, site.patch, site.point);
  }

  KOKKOS_FUNCTION double filled(const Site& site, Tally& tally) const {
    if (method == HaloMethod::fill && site.patch.holds(site.point)) return original(site);
    if (!site.patch.holds(site.point, active_nghost)) return original(site);
    bool has_owner = false;
    double value = 0;
    sites.finder.for_each_copy(site.point, {}, [&](const Patch& patch, const Point& copy) {
      if (has_owner) return;
      has_owner = true;
      value = input_of(site, patch, copy);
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
    sites.finder.for_each_copy(site.point, active_nghost,
                               [&](const Patch& patch, const Point& copy) {
                                 sum = site.rounded(sum + input_of(site, patch, copy));
                                 ++copies;
                                 if (patch.holds(copy, dst_nghost)) ++targets;
                               });
    if (!site.patch.holds(site.point, active_nghost)) {  // it gains the sum, but is not part of it
      if (copies > 0) tally.values_moved += 2;
      tally.most_copies = Kokkos::max(tally.most_copies, copies + 1);
      return site.rounded(sum + original(site));
    }
    // Each copy need be read only once, however many targets it has.
    if (copies > 1) tally.values_moved += 1 + static_cast<double>(copies) / targets;
    tally.most_copies = Kokkos::max(tally.most_copies, copies);
    return sum;
  }
};

template <class T>
BasicBoxView<T> view_of(const BasicStoredBox<T>& box) {
  return {box.array, box.storage};
}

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
  std::vector<Check> fields;  ///< but for their input and method
  int value_bytes = 0;
};

Oracle::Oracle(const std::vector<HaloField>& fields, const Exchange& exchange)
    : state_(std::make_unique<State>(State{{}, {}, fields.front().shape.value_bytes()})) {
  std::size_t boxes_before = 0;
  int components_before = 0;
  for (const auto& [shape, active_nghost, dst_nghost] : fields) {
    const FieldOptions& options = shape.options();
    Sites sites{CopyFinder(state_->space, shape), {}, 0, components_before};
    std::vector<LocalBox> local;
    for (const int box : shape.local_boxes()) {
      const Box& points = shape.storage(box).points;
      const Index3 n = points.extent();
      LocalBox& added =
          local.emplace_back(LocalBox{{}, {}, to_point(points.lo), to_point(n), box, sites.runs});
      if (options.precision == Precision::float64) {
        added.doubles = view_of(exchange.boxes.at(boxes_before++));
      } else {
        added.floats = view_of(exchange.float_boxes.at(boxes_before++));
      }
      sites.runs += std::int64_t{Sites::runs_in_row(n[0])} * n[1] * n[2] * options.ncomp;
    }
    sites.boxes = upload(state_->space, "halobench::check::boxes", local);
    Point reach = to_point(options.nghost);
    for (int axis = 0; axis < 3; ++axis) reach[axis] += options.nodal[axis] ? 1 : 0;
    state_->fields.push_back({sites,
                              {},
                              {},
                              to_point(active_nghost.value_or(options.nghost)),
                              to_point(dst_nghost.value_or(Index3{})),
                              reach});
    components_before += options.ncomp;
  }
}

Oracle::~Oracle() = default;

void Oracle::load(Input input) const {
  for (const Check& field : state_->fields) {
    Kokkos::parallel_for("halobench::check::load", LongRange(state_->space, 0, field.sites.runs),
                         Load{field.sites, input});
  }
  state_->space.fence("halobench::check::load");
}

Findings Oracle::check(Input input, HaloMethod method) const {
  Tally all;
  for (Check field : state_->fields) {
    field.input = input;
    field.method = method;
    Tally tally;
    Kokkos::parallel_reduce("halobench::check::compare",
                            LongRange(state_->space, 0, field.sites.runs), field, tally);
    all += tally;
  }
  return {all.digest, all.wrong_values, all.wrong_values > 0 ? describe(all.example) : "",
          all.values_moved * state_->value_bytes, all.most_copies};
}

bool Oracle::is_finite_and_non_zero() const {
  return std::ranges::all_of(state_->fields, [&](const Check& field) {
    std::int64_t unsound = 0;
    Kokkos::parallel_reduce("halobench::check::soundness",
                            LongRange(state_->space, 0, field.sites.runs),
                            CountUnsound{field.sites}, unsound);
    return unsound == 0;
  });
}

}  // namespace halobench::bench
