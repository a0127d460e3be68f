#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "halobench/grid/field.hpp"
#include "halobench/halo/detail/launches.hpp"
#include "halobench/messages/detail/datatypes.hpp"

namespace halobench::detail {

/// What a plan derives from where the fields of a call are.
struct Binding {
  std::vector<FieldUse> uses;
  BoundLaunches launches;
  std::shared_ptr<const Datatypes> types;  ///< for that transport alone
  std::uint64_t signature = 0;             ///< of the components, which all ranks must name alike
};

/// The address that the offsets of a call count from.
FieldOrigin origin_of(std::span<const FieldPart> parts);

/// Each field of `group`, whole, as if all were at one address.
std::vector<FieldUse> whole_fields(const Group& group);

/// The messages of `routes` as blocks of the fields.
std::shared_ptr<const Datatypes> describe_messages(const Routes& routes,
                                                   std::span<const FieldUse> uses, int max_bytes);

/// The bindings of a plan's latest calls. Kernels could look up each box's address instead, but
/// would pay for that in every thread of every call.
class Bindings {
 public:
  static constexpr std::size_t capacity = 16;

  /// `launches` must outlive this. Only the datatype transport needs `routes`.
  Bindings(const Launches& launches, Group group, std::optional<Routes> routes,
           int max_message_bytes)
      : launches_(launches),
        group_(std::move(group)),
        routes_(std::move(routes)),
        max_message_bytes_(max_message_bytes) {}

  /// Makes the binding if it is new, which fences. It stays valid until the next call. Throws
  /// InputError if the parts do not suit the plan.
  const Binding& find(const ExecutionSpace& space, std::span<const FieldPart> parts);
  const Binding& add(const ExecutionSpace& space, std::vector<FieldUse> uses);

  [[nodiscard]] std::int64_t device_bytes() const;

 private:
  void require_planned(std::span<const FieldPart> parts) const;

  const Launches& launches_;
  Group group_;
  std::optional<Routes> routes_;
  int max_message_bytes_;
  std::list<Binding> recent_;  ///< the latest first
};

}  // namespace halobench::detail
