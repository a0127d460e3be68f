#include "halobench/halo/detail/bindings.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench::detail {
namespace {

/// In values. It subtracts as integers, as the two pointers may be of different arrays.
std::int64_t distance_of(const AnyField& field, const void* origin) {
  if (field.address() == nullptr) return 0;
  return (reinterpret_cast<std::intptr_t>(field.address()) -
          reinterpret_cast<std::intptr_t>(origin)) /
         field.shape().value_bytes();
}

void add_blocks(std::vector<StridedMessage>& messages, const FieldRoutes& routes,
                const FieldUse& use, bool is_sent) {
  for (const Transfer& transfer : is_sent ? routes.outgoing : routes.incoming) {
    if (!is_sent && use.shape.is_local(transfer.source)) continue;
    const BoxStorage storage = use.storage(is_sent ? transfer.source : transfer.target);
    const Box points = is_sent ? transfer.source_region() : transfer.region;
    for (int component = 0; component < use.shape.options().ncomp; ++component) {
      messages[transfer.message].blocks.push_back({storage.offset_of(points.lo, component),
                                                   points.extent(), storage.strides(),
                                                   component >= use.count});
    }
  }
}

}  // namespace

FieldOrigin origin_of(std::span<const FieldPart> parts) {
  for (const FieldPart& part : parts) {
    if (part.field->address() != nullptr) return part.field->addresses();
  }
  return {};
}

std::vector<FieldUse> whole_fields(const Group& group) {
  std::vector<FieldUse> uses;
  for (const PlannedField& field : group)
    uses.push_back({field.shape, 0, 0, field.shape.options().ncomp});
  return uses;
}

std::shared_ptr<const Datatypes> describe_messages(const Routes& routes,
                                                   std::span<const FieldUse> uses, int max_bytes) {
  MessageLists<StridedMessage> lists;
  for (const bool is_sent : {true, false}) {
    for (const Message& message : routes.messages.of(is_sent))
      lists.of(is_sent).push_back({message.peer, {}});
    for (std::size_t field = 0; field < uses.size(); ++field)
      add_blocks(lists.of(is_sent), routes.fields[field], uses[field], is_sent);
  }
  return std::make_shared<const Datatypes>(lists, uses.front().shape.value_bytes(), max_bytes);
}

void Bindings::require_planned(std::span<const FieldPart> parts) const {
  if (parts.size() != group_.size()) {
    throw InputError("fields: the plan was built for " + std::to_string(group_.size()) + ", not " +
                     std::to_string(parts.size()) + "; give them all, in the plan's order");
  }
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const auto& [field, first, count] = parts[at];
    if (!field->shape().is_like(group_[at].shape)) {
      throw InputError(
          "field: the plan was built for another shape (boxes, ghosts, staggering, components or "
          "precision); build one for this field's");
    }
    const int ncomp = field->shape().options().ncomp;
    if (first < 0 || count < 1 || count > ncomp - first) {
      throw InputError("components: the field has no " + std::to_string(count) + " from " +
                       std::to_string(first) + " on; name one or more of its " +
                       std::to_string(ncomp));
    }
  }
}

const Binding& Bindings::find(const ExecutionSpace& space, std::span<const FieldPart> parts) {
  const void* const origin = origin_of(parts).values;
  const auto is_same = [&](const FieldUse& use, const FieldPart& part) {
    return use.distance == distance_of(*part.field, origin) && use.first == part.first &&
           use.count == part.count && use.shape == part.field->shape();
  };
  const auto found = std::ranges::find_if(recent_, [&](const Binding& binding) {
    return std::ranges::equal(binding.uses, parts, is_same);
  });
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return recent_.front();
  }
  require_planned(parts);
  std::vector<FieldUse> uses;
  for (const auto& [field, first, count] : parts)
    uses.push_back({field->shape(), distance_of(*field, origin), first, count});
  return add(space, std::move(uses));
}

const Binding& Bindings::add(const ExecutionSpace& space, std::vector<FieldUse> uses) {
  Binding binding{{}, launches_.bind(space, uses), {}};
  if (routes_) binding.types = describe_messages(*routes_, uses, max_message_bytes_);
  Fingerprint components;
  for (const FieldUse& use : uses) components.add(use.first, use.count);
  binding.signature = components.value();
  binding.uses = std::move(uses);
  recent_.push_front(std::move(binding));
  if (recent_.size() > capacity) recent_.pop_back();
  return recent_.front();
}

std::int64_t Bindings::device_bytes() const {
  std::int64_t bytes = 0;
  for (const Binding& binding : recent_) bytes += binding.launches.device_bytes();
  return bytes;
}

}  // namespace halobench::detail
