#include "halobench/halo/detail/launches.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "halobench/grid/detail/aliasing.hpp"
#include "halobench/input_error.hpp"

namespace halobench::detail {
namespace {

const char* local_label(Operation operation) {
  if (operation == Operation::zero) return "halobench::halo::zero";
  if (operation == Operation::copy) return "halobench::halo::copy";
  if (operation == Operation::add || operation == Operation::add_in_order)
    return "halobench::halo::add";
  return "halobench::halo::gather";
}

void require_separate_memory(std::span<const FieldUse> uses) {
  if (uses.size() == 1 && !uses.front().shape.is_borrowed()) return;
  std::vector<StoredValues> boxes;
  for (const FieldUse& use : uses) {
    for (const int box : use.shape.local_boxes()) boxes.push_back({use.storage(box), use.count});
  }
  detail::require_separate_memory(std::move(boxes));
}

}  // namespace

std::int64_t BoundLaunches::device_bytes() const {
  std::int64_t bytes = pack.device_bytes() + unpack.device_bytes();
  for (const BoundPass& pass : local) bytes += pass.device_bytes();
  return bytes;
}

Launches::Launches(const ExecutionSpace& space, Group group, const HaloOptions& options,
                   const Routes& routes, AxisOrder order)
    : group_(std::move(group)), order_(order), messages_(routes.messages) {
  MethodKernels kernels = plan_kernels(group_, options, routes, order);
  stores_ = std::move(kernels.stores);
  const auto make_pass = [&](const char* label, KernelWork& kernel) {
    return Pass(space, label, std::move(kernel), group_.front().shape.options().precision, options);
  };
  for (KernelWork& kernel : kernels.local)
    local_.push_back(make_pass(local_label(kernel.operation), kernel));
  if (options.transport != Transport::datatype) {
    pack_ = make_pass("halobench::halo::pack", kernels.pack);
    unpack_ = make_pass("halobench::halo::unpack", kernels.unpack);
  }
  std::int64_t scratch_bytes = 0;
  for (std::size_t field = 0; field < group_.size(); ++field) {
    const FieldShape& shape = group_[field].shape;
    message_points_.push_back(routes.fields[field].points);
    scratch_points_.push_back(scratch_points(shape, options.method, routes.fields[field]));
    scratch_bytes += scratch_points_.back() * shape.options().ncomp * shape.value_bytes();
  }
  if (scratch_bytes > 0)
    scratch_ = allocate_zeros<std::byte>(space, "halobench::halo::scratch", scratch_bytes);
}

BoundStore Launches::bind_box(const Store& store, const FieldUse& use) const {
  if (!use.shape.reaches(store.number)) {
    throw InputError(
        "field: the plan works on its node's boxes in place, but this field is not shared; use "
        "make_shared_field, or build the plan from this field's shape");
  }
  const BoxStorage storage = use.storage(store.number);
  const auto planned = group_[store.field].shape.storage(store.number).strides();
  if (storage.offset_of(storage.points.hi) - storage.offset >= RegionList::max_span &&
      !std::ranges::equal(storage.strides(), planned, std::less_equal{})) {
    throw InputError(
        "field: a box spans 2^32 values or more; build a plan from this field's shape");
  }
  return {storage.offset, order_(storage.strides()), storage.component_stride, use.count, false};
}

std::int64_t Launches::points_beside(const Store& store, int field) const {
  if (store.kind == Store::Kind::scratch) return scratch_points_[field];
  return message_points_[field].of(store.kind == Store::Kind::sent)[store.number];
}

BoundStore Launches::bind_buffer(const Store& store, std::span<const FieldUse> uses) const {
  std::int64_t offset = store.first_point;
  if (store.kind != Store::Kind::scratch) {
    offset += messages_.of(store.kind == Store::Kind::sent)[store.number].offset /
              uses.front().shape.value_bytes();
  }
  for (int field = 0; field < store.field; ++field)
    offset += points_beside(store, field) * uses[field].count;
  const Index3 n = order_(store.extent);
  return {offset,
          {1, n[0], std::int64_t{n[0]} * n[1]},
          points_beside(store, store.field),
          uses[store.field].count,
          true};
}

BoundLaunches Launches::bind(const ExecutionSpace& space, std::span<const FieldUse> uses) const {
  require_separate_memory(uses);
  std::vector<BoundStore> stores;
  stores.reserve(stores_.size());
  for (const Store& store : stores_) {
    stores.push_back(store.kind == Store::Kind::box ? bind_box(store, uses[store.field])
                                                    : bind_buffer(store, uses));
  }
  BoundLaunches bound{pack_.bind(space, stores),
                      {},
                      unpack_.bind(space, stores),
                      std::vector<std::int64_t>(messages_.sends.size())};
  for (const Pass& pass : local_) bound.local.push_back(pass.bind(space, stores));
  for (std::size_t field = 0; field < uses.size(); ++field) {
    for (std::size_t message = 0; message < messages_.sends.size(); ++message) {
      bound.sent_bytes[message] += message_points_[field].sends[message] * uses[field].count *
                                   uses[field].shape.value_bytes();
    }
  }
  return bound;
}

void Launches::run_local(const ExecutionSpace& space, const BoundLaunches& bound,
                         FieldOrigin fields) const {
  for (std::size_t at = 0; at < local_.size(); ++at)
    local_[at].run(space, bound.local[at], fields, scratch_.data());
}

std::int64_t Launches::device_bytes() const {
  std::int64_t bytes = pack_.device_bytes() + unpack_.device_bytes() + bytes_of(scratch_);
  for (const Pass& pass : local_) bytes += pass.device_bytes();
  return bytes;
}

}  // namespace halobench::detail
