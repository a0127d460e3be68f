#include "halobench/halo/detail/methods.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <unordered_map>

#include "halobench/halo/detail/partition.hpp"

namespace halobench::detail {
namespace {

constexpr Box nowhere{{1, 1, 1}, {}};

/// The part of the unpacking that work must wait for, as the copies that it needs are named.
class Dependence {
 public:
  static constexpr int none = -1;

  explicit Dependence(int last_part) : last_part_(last_part) {}

  void add(int part) {
    const bool is_second_message = part_ > 0 && part > 0 && part != part_;
    part_ = is_second_message ? last_part_ : std::max(part_, part);
  }
  [[nodiscard]] int part() const { return part_; }

 private:
  int last_part_;
  int part_ = none;
};

/// Adds one field's work to a method's kernels.
class KernelPlanner {
 public:
  KernelPlanner(const Group& group, const Routes& routes, int field, AxisOrder order,
                MethodKernels& kernels)
      : shape_(group[field].shape),
        dst_nghost_(group[field].dst_nghost),
        active_nghost_(group[field].active_nghost),
        routes_(routes.fields[field]),
        field_(field),
        last_part_(static_cast<int>(routes.messages.receives.size()) + 1),
        order_(order),
        kernels_(kernels) {}

  void pack() {
    for (const Transfer& transfer : routes_.outgoing) {
      const Box points = transfer.source_region();
      add(kernels_.pack.segment(0, field_), transfer.source, points, in_field(transfer.source),
          in_buffer(Store::Kind::sent, points, transfer.message, transfer.first_point));
    }
  }

  void fill() {
    for (const Transfer& transfer : routes_.incoming)
      add_into_target(segment_for(part_with(transfer)), transfer, source_of(transfer));
  }

  /// Copies the field and zeroes the targets. Then it adds each box of the copy to every box that
  /// it overlaps, its own included.
  void sum_from_field_copy() {
    std::unordered_map<int, Place> copies;
    std::int64_t first_point = 0;
    for (const int box : shape_.local_boxes()) {
      const Box& points = shape_.storage(box).points;
      const Place& copy = copies[box] = in_buffer(Store::Kind::scratch, points, 0, first_point);
      first_point += points.volume();
      add(local(0), box, points, in_field(box), copy);
      local(1).add(order_, cells(box), targets(box), std::array{in_field(box)});
      add(local(2), box, targets(box), copy, in_field(box));
    }
    add_overlaps(local(2), [&](const Transfer& transfer) {
      Place copy = copies[transfer.source];
      copy.lo = copy.lo + transfer.shift;
      return copy;
    });
  }

  /// Copies just the overlapping sources aside, then adds them.
  void sum_from_overlap_copies() {
    std::int64_t first_point = 0;
    add_overlaps(local(1), [&](const Transfer& transfer) {
      const Box source = transfer.source_region();
      Place copy = in_buffer(Store::Kind::scratch, source, 0, first_point);
      first_point += source.volume();
      add(local(0), transfer.source, source, in_field(transfer.source), copy);
      copy.lo = transfer.region.lo;
      return copy;
    });
  }

  /// One thread reads all copies of a physical point, then writes all targets in reach. No other
  /// thread touches that point, so the sum works in place. Messages carry the copies themselves:
  /// partial sums would make the result depend on the ranks.
  void sum_by_gathering() {
    for (const int box : shape_.local_boxes()) gather_into(box, copies_of(box));
  }

 private:
  /// Another box or image, or the box itself, where it meets a box's targets.
  struct Copy {
    Place place;
    Box terms;    ///< its points that are terms of the sum
    Box targets;  ///< its points that take the sum, if it is in reach
    int part;
    /// Of the targets of a point, the box that starts lowest sums for all. In a regular layout,
    /// each box then has the same share.
    bool takes_over;
  };

  /// In the order of the sum.
  std::vector<Copy> copies_of(int box) {
    const auto incoming = std::ranges::equal_range(routes_.incoming, box, {}, &Transfer::target);
    std::vector<Transfer> sources(incoming.begin(), incoming.end());
    const Box wanted = targets(box);
    // Those in reach are listed anew, as some may have targets here but no terms.
    std::erase_if(sources, [&](const Transfer& one) { return shape_.reaches(one.source); });
    shape_.for_each_image(
        wanted, elementwise_max(active_nghost_, dst_nghost_), [&](int other, const Index3& shift) {
          if (!shape_.reaches(other)) return;
          const Box terms = shape_.valid(other).grown(active_nghost_).shifted(shift);
          sources.push_back({other, box, shift, intersection(wanted, terms)});
        });
    std::ranges::sort(sources, precedes);

    const auto start = [&](int number, const Index3& shift) {
      const Index3 lo = cells(number).lo + shift;
      return std::tuple(lo[2], lo[1], lo[0]);
    };
    std::vector<Copy> copies;
    for (const Transfer& source : sources) {
      const Box written = intersection(wanted, targets(source.source).shifted(source.shift));
      copies.push_back({source_of(source), source.region,
                        shape_.reaches(source.source) ? written : nowhere, part_with(source),
                        start(source.source, source.shift) < start(box, {})});
    }
    return copies;
  }

  void gather_into(int box, const std::vector<Copy>& copies) {
    // Terms and targets must both divide the cells, so that all points of a cell are treated alike.
    std::vector<Box> outlines;
    std::vector<const Copy*> owners;
    for (const Copy& copy : copies) {
      if (copy.terms.empty()) continue;
      outlines.push_back(copy.terms);
      owners.push_back(&copy);
    }
    const auto term_count = std::ssize(outlines);
    for (const Copy& copy : copies) {
      if (copy.targets.empty()) continue;
      outlines.push_back(copy.targets);
      owners.push_back(&copy);
    }

    std::vector<const Copy*> terms;
    std::vector<const Copy*> targets;
    partition(outlines, [&](const Box& cell, std::span<const int> covering) {
      terms.clear();
      targets.clear();
      for (const int outline : covering)
        (outline < term_count ? terms : targets).push_back(owners[outline]);
      if (!terms.empty() && std::ranges::none_of(targets, &Copy::takes_over))
        add_gather(box, cell, terms, targets);
    });
  }

  void add_gather(int box, const Box& cell, const std::vector<const Copy*>& terms,
                  const std::vector<const Copy*>& targets) {
    const auto covers = [&](const Box& part) { return !intersection(cell, part).empty(); };
    Dependence dependence(last_part_);
    operands_.clear();
    const auto add_operand = [&](const Copy& copy, Role role) {
      operands_.emplace_back(copy.place).role = role;
      dependence.add(copy.part);
    };
    // A lone term is the sum already.
    for (const Copy* term : terms)
      add_operand(*term, terms.size() > 1 && covers(term->targets) ? Role::written : Role::read);
    for (const Copy* target : targets) {
      if (!covers(target->terms)) add_operand(*target, Role::added_to);
    }
    if (operands_.size() > 1)
      segment_for(dependence.part()).add(order_, cells(box), cell, operands_);
  }

  /// Adds the local overlaps, from `saved(transfer)`, in `sum`. Those received are added together
  /// and last, as their targets overlap.
  template <class Saved>
  void add_overlaps(RegionList& sum, Saved saved) {
    for (const Transfer& transfer : routes_.incoming) {
      if (shape_.is_local(transfer.source)) {
        add_into_target(sum, transfer, saved(transfer));
      } else {
        add_into_target(segment_for(last_part_), transfer, source_of(transfer));
      }
    }
  }

  void add(RegionList& work, int box, const Box& points, const Place& from, const Place& to) const {
    work.add(order_, cells(box), points, std::array{from, to});
  }
  void add_into_target(RegionList& work, const Transfer& transfer, const Place& from) {
    add(work, transfer.target, transfer.region, from, in_field(transfer.target));
  }

  RegionList& local(int kernel) { return kernels_.local[kernel].segment(0, field_); }
  RegionList& segment_for(int part) {
    return part == Dependence::none ? local(0) : kernels_.unpack.segment(part, field_);
  }
  [[nodiscard]] int part_with(const Transfer& transfer) const {
    if (shape_.is_local(transfer.source)) return Dependence::none;
    return shape_.reaches(transfer.source) ? 0 : 1 + transfer.message;
  }

  [[nodiscard]] const Box& cells(int box) const { return shape_.layout().boxes()[box]; }
  [[nodiscard]] Box targets(int box) const { return shape_.valid(box).grown(dst_nghost_); }

  Place source_of(const Transfer& transfer) {
    if (shape_.reaches(transfer.source)) return in_field(transfer.source, transfer.shift);
    return in_buffer(Store::Kind::received, transfer.region, transfer.message,
                     transfer.first_point);
  }
  Place in_field(int box, const Index3& shift = {}) {
    const auto [entry, is_new] = box_stores_.try_emplace(box, kernels_.stores.size());
    if (is_new) kernels_.stores.push_back({Store::Kind::box, field_, box});
    const BoxStorage& storage = shape_.storage(box);
    return {entry->second, storage.points.lo + shift, storage.strides()};
  }
  Place in_buffer(Store::Kind kind, const Box& points, int message, std::int64_t first_point) {
    kernels_.stores.push_back({kind, field_, message, points.extent(), first_point});
    return {static_cast<std::uint32_t>(kernels_.stores.size() - 1), points.lo,
            order_(BoxStorage::dense(order_(points), 0).strides())};
  }

  const FieldShape& shape_;
  Index3 dst_nghost_;
  Index3 active_nghost_;
  const FieldRoutes& routes_;
  int field_;
  int last_part_;
  AxisOrder order_;
  MethodKernels& kernels_;
  std::unordered_map<int, std::uint32_t> box_stores_;
  std::vector<Place> operands_;  ///< of the latest region
};

/// The last one unpacks too.
std::vector<Operation> local_operations(const Group& group, HaloMethod method) {
  const auto has_more_targets_than_terms = [](const PlannedField& field) {
    return std::ranges::max(field.dst_nghost - field.active_nghost) > 0;
  };
  switch (method) {
    case HaloMethod::fill:
    case HaloMethod::fill_sync:
      return {Operation::copy};
    case HaloMethod::sum_old:
      return {Operation::copy, Operation::zero, Operation::add};
    case HaloMethod::sum_atomic:
      return {Operation::copy, Operation::add};
    case HaloMethod::sum_deterministic:
      return {Operation::copy, Operation::add_in_order};
    case HaloMethod::sum_gather:
      break;
  }
  return {std::ranges::any_of(group, has_more_targets_than_terms) ? Operation::gather_and_add
                                                                  : Operation::gather};
}

}  // namespace

MethodKernels plan_kernels(const Group& group, const HaloOptions& options, const Routes& routes,
                           AxisOrder order) {
  const auto fields = static_cast<int>(group.size());
  const auto make_kernel = [&](Operation operation, std::size_t parts) {
    return KernelWork{operation, fields, std::vector<RegionList>(parts * fields)};
  };
  MethodKernels kernels;
  kernels.pack = make_kernel(Operation::copy, 1);
  for (const Operation operation : local_operations(group, options.method))
    kernels.local.push_back(make_kernel(operation, 1));
  kernels.unpack = make_kernel(kernels.local.back().operation, routes.messages.receives.size() + 2);

  for (int field = 0; field < fields; ++field) {
    KernelPlanner planner(group, routes, field, order, kernels);
    planner.pack();
    if (!is_sum(options.method)) {
      planner.fill();
    } else if (options.method == HaloMethod::sum_gather) {
      planner.sum_by_gathering();
    } else if (options.method == HaloMethod::sum_old) {
      planner.sum_from_field_copy();
    } else {
      planner.sum_from_overlap_copies();
    }
  }
  return kernels;
}

std::int64_t scratch_points(const FieldShape& shape, HaloMethod method, const FieldRoutes& routes) {
  std::int64_t points = 0;
  if (method == HaloMethod::sum_old) {
    for (const int box : shape.local_boxes()) points += shape.storage(box).points.volume();
  } else if (method == HaloMethod::sum_atomic || method == HaloMethod::sum_deterministic) {
    for (const Transfer& transfer : routes.incoming) {
      if (shape.is_local(transfer.source)) points += transfer.region.volume();
    }
  }
  return points;
}

}  // namespace halobench::detail
