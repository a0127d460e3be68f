#include "halobench/halo/detail/methods.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "halobench/halo/detail/partition.hpp"

namespace halobench::detail {
namespace {

class KernelPlanner {
 public:
  KernelPlanner(const FieldShape& shape, const HaloOptions& options, const Routes& routes)
      : shape_(shape), dst_nghost_(options.dst_nghost), routes_(routes) {
    for (const Transfer& transfer : routes.outgoing) {
      const Box points = transfer.source_region();
      add(kernels_.pack, transfer.source, points, in_field(transfer.source),
          in_message(points, transfer, routes.messages.sends));
    }
  }

  MethodKernels fill() && {
    KernelWork local{Operation::copy, {}};
    for_each_local([&](const Transfer& transfer) {
      add_into_target(local, transfer, in_field(transfer.source, transfer.shift));
    });
    return finish(Operation::copy, std::move(local));
  }

  /// Copies the field and zeroes the targets. Then it adds each box of the copy to every box that
  /// it overlaps, its own included.
  MethodKernels sum_from_field_copy() && {
    KernelWork zero{Operation::zero, {}};
    KernelWork sum{Operation::add, {}};
    const auto in_copy = [&](int box, const Index3& shift) {
      return Place{shape_.storage(box), shift, Operand::in_buffer};
    };
    for (const int box : shape_.local_boxes()) {
      zero.work.add(cells(box), targets(box), std::array{in_field(box)});
      add(sum, box, targets(box), in_copy(box, {}), in_field(box));
    }
    for_each_local([&](const Transfer& transfer) {
      add_into_target(sum, transfer, in_copy(transfer.source, transfer.shift));
    });
    kernels_.copies_field = true;
    kernels_.local.push_back(std::move(zero));
    return finish(Operation::add, std::move(sum));
  }

  /// Copies just the overlapping sources aside, then adds them.
  MethodKernels sum_from_overlap_copies(Operation addition) && {
    KernelWork save{Operation::copy, {}};
    KernelWork sum{addition, {}};
    std::int64_t offset = 0;
    for_each_local([&](const Transfer& transfer) {
      const Box source = transfer.source_region();
      add(save, transfer.source, source, in_field(transfer.source), in_buffer(source, offset));
      add_into_target(sum, transfer, in_buffer(transfer.region, offset));
      offset += transfer.region.volume() * shape_.options().ncomp;
    });
    kernels_.local.push_back(std::move(save));
    return finish(addition, std::move(sum));
  }

  /// One thread reads all copies of a physical point, then writes all targets in reach. No other
  /// thread touches that point, so the sum works in place. Messages carry the copies themselves:
  /// partial sums would make the result depend on the ranks.
  MethodKernels sum_by_gathering() && {
    kernels_.local.push_back({Operation::gather, {}});
    kernels_.unpack.operation = Operation::gather;
    for (const int box : shape_.local_boxes()) {
      const auto transfers = std::ranges::equal_range(routes_.incoming, box, {}, &Transfer::target);
      gather_into(box, {transfers.begin(), transfers.end()});
    }
    return std::move(kernels_);
  }

 private:
  void gather_into(int box, std::vector<Transfer> copies) {
    const Transfer own{box, box, {}, targets(box)};
    const auto own_position = copies.insert(std::ranges::upper_bound(copies, own, precedes), own);
    const auto own_number = own_position - copies.begin();

    // The list has the overlaps, and then those of their parts that are targets too. Both must
    // divide the cells, so that all points of a cell are treated alike.
    std::vector<Box> outlines;
    std::vector<Box> written;
    std::vector<Place> places;
    for (const Transfer& copy : copies) {
      const bool local = shape_.reaches(copy.source);
      outlines.push_back(copy.region);
      written.push_back(local ? intersection(copy.region, targets(copy.source).shifted(copy.shift))
                              : Box{{1, 1, 1}, {}});
      places.push_back(local ? in_field(copy.source, copy.shift) : received(copy));
    }
    std::ranges::copy_if(written, std::back_inserter(outlines),
                         [](const Box& part) { return !part.empty(); });

    std::vector<Place> operands;
    partition(outlines, [&](const Box& cell, std::span<const int> covering) {
      operands.clear();
      bool waits_for_message = false;
      for (const int copy : covering) {
        if (copy >= std::ssize(copies)) break;
        const bool is_target = !intersection(cell, written[copy]).empty();
        if (is_target && copy < own_number) return;  // the first target sums for all
        operands.push_back(places[copy]);
        if (is_target) operands.back().flags |= Operand::written;
        waits_for_message = waits_for_message || (places[copy].flags & Operand::in_buffer) != 0;
      }
      KernelWork& kernel = waits_for_message ? kernels_.unpack : kernels_.local.front();
      if (operands.size() > 1) kernel.work.add(cells(box), cell, operands);
    });
  }

  template <class Visit>
  void for_each_local(Visit visit) const {
    for (const Transfer& transfer : routes_.incoming) {
      if (shape_.reaches(transfer.source)) visit(transfer);
    }
  }

  /// Makes `last` the last local kernel, and applies each received transfer with the operation
  /// `unpacking`.
  MethodKernels finish(Operation unpacking, KernelWork last) {
    kernels_.local.push_back(std::move(last));
    kernels_.unpack.operation = unpacking;
    for (const Transfer& transfer : routes_.incoming) {
      if (shape_.reaches(transfer.source)) continue;
      add_into_target(kernels_.unpack, transfer, received(transfer));
    }
    return std::move(kernels_);
  }

  void add(KernelWork& kernel, int box, const Box& points, const Place& from,
           const Place& to) const {
    kernel.work.add(cells(box), points, std::array{from, to});
  }
  void add_into_target(KernelWork& kernel, const Transfer& transfer, const Place& from) const {
    add(kernel, transfer.target, transfer.region, from, in_field(transfer.target));
  }

  [[nodiscard]] const Box& cells(int box) const { return shape_.layout().boxes()[box]; }
  [[nodiscard]] Box targets(int box) const { return shape_.valid(box).grown(dst_nghost_); }
  [[nodiscard]] Place in_field(int box, const Index3& shift = {}) const {
    return {shape_.storage(box), shift, 0};
  }
  static Place in_buffer(const Box& points, std::int64_t offset) {
    return {BoxStorage::dense(points, offset), {}, Operand::in_buffer};
  }
  static Place in_message(const Box& points, const Transfer& transfer,
                          const std::vector<Message>& messages) {
    return in_buffer(points, messages[transfer.message].offset + transfer.offset_in_message);
  }
  [[nodiscard]] Place received(const Transfer& transfer) const {
    return in_message(transfer.region, transfer, routes_.messages.receives);
  }

  const FieldShape& shape_;
  Index3 dst_nghost_;
  const Routes& routes_;
  MethodKernels kernels_;
};

}  // namespace

MethodKernels plan_kernels(const FieldShape& shape, const HaloOptions& options,
                           const Routes& routes) {
  KernelPlanner writer(shape, options, routes);
  switch (options.method) {
    case HaloMethod::fill:
    case HaloMethod::fill_sync:
      return std::move(writer).fill();
    case HaloMethod::sum_old:
      return std::move(writer).sum_from_field_copy();
    case HaloMethod::sum_atomic:
      return std::move(writer).sum_from_overlap_copies(Operation::add);
    case HaloMethod::sum_deterministic:
      return std::move(writer).sum_from_overlap_copies(Operation::add_in_order);
    case HaloMethod::sum_gather:
      break;
  }
  return std::move(writer).sum_by_gathering();
}

std::int64_t scratch_size(const FieldShape& shape, HaloMethod method, const Routes& routes) {
  if (method == HaloMethod::sum_old) return shape.size();
  if (method != HaloMethod::sum_atomic && method != HaloMethod::sum_deterministic) return 0;
  std::int64_t points = 0;
  for (const Transfer& transfer : routes.incoming) {
    if (shape.is_local(transfer.source)) points += transfer.region.volume();
  }
  return points * shape.options().ncomp;
}

}  // namespace halobench::detail
