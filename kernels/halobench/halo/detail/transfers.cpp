#include "halobench/halo/detail/transfers.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "halobench/input_error.hpp"

namespace halobench::detail {
namespace {

constexpr std::int64_t max_overlaps_per_rank = std::int64_t{1} << 24;
constexpr std::int64_t message_alignment = 256;  // bytes

bool is_identity(const Transfer& transfer) {
  return transfer.source == transfer.target && transfer.shift == Index3{};
}

/// Lists what a box needs, for any box of the layout.
class TransferFinder {
 public:
  TransferFinder(const PlannedField& field, HaloMethod method)
      : shape_(field.shape),
        method_(method),
        source_margin_(is_sum(method_) ? field.active_nghost : Index3{}),
        target_margin_(is_sum(method_) ? field.dst_nghost : field.active_nghost) {}

  /// Calls `visit(number, shift)` for the boxes that may exchange values with `box`, either way, or
  /// share a target of a sum with it.
  template <class Visit>
  void for_each_neighbour(int box, Visit visit) const {
    const Index3 margin =
        is_sum(method_) ? elementwise_max(source_margin_, target_margin_) : source_margin_;
    shape_.for_each_image(shape_.valid(box).grown(target_margin_), margin, visit);
  }

  std::vector<Transfer> into(int target) {
    std::vector<Transfer> transfers = overlaps(target, target_margin_, source_margin_);
    std::ranges::sort(transfers, precedes);
    return is_sum(method_) ? transfers : from_owners(transfers);
  }

 private:
  [[nodiscard]] std::vector<Transfer> overlaps(int target, const Index3& target_margin,
                                               const Index3& source_margin) const {
    const Box wanted = shape_.valid(target).grown(target_margin);
    std::vector<Transfer> found;
    shape_.for_each_image(wanted, source_margin, [&](int source, const Index3& shift) {
      const Box offered = shape_.valid(source).grown(source_margin).shifted(shift);
      const Transfer overlap{source, target, shift, intersection(wanted, offered)};
      if (!is_identity(overlap)) found.push_back(overlap);
    });
    return found;
  }

  /// Keeps one source for each point of a fill: its owner. An owner is never written, so the copies
  /// can run in any order.
  std::vector<Transfer> from_owners(const std::vector<Transfer>& overlaps) {
    if (shape_.options().nodal == Flags3{}) return overlaps;
    std::vector<Transfer> transfers;
    std::vector<Box> pieces;
    for (Transfer overlap : overlaps) {
      pieces.clear();
      for (const Box& owned : owned_by(overlap.source)) {
        const Box region = intersection(overlap.region, owned.shifted(overlap.shift));
        if (region.empty()) continue;
        if (method_ == HaloMethod::fill_sync) {
          pieces.push_back(region);
        } else {
          append_difference(region, shape_.valid(overlap.target), pieces);
        }
      }
      for (const Box& piece : pieces) {
        overlap.region = piece;
        transfers.push_back(overlap);
      }
    }
    return transfers;
  }

  /// The valid points of `box` that have no earlier valid copy.
  const std::vector<Box>& owned_by(int box) {
    const auto [entry, is_new] = owned_.try_emplace(box, 1, shape_.valid(box));
    if (!is_new) return entry->second;
    std::vector<Transfer> shared = overlaps(box, {}, {});
    std::erase_if(shared,
                  [&](const Transfer& copy) { return !precedes(copy, {box, box, {}, {}}); });
    // Subtracts the faces first. They cover most edges and corners, which then leave no fragments.
    std::ranges::stable_sort(shared, std::greater{},
                             [](const Transfer& copy) { return copy.region.volume(); });
    for (const Transfer& copy : shared) {
      std::vector<Box> rest;
      for (const Box& piece : entry->second) append_difference(piece, copy.region, rest);
      entry->second = std::move(rest);
    }
    return entry->second;
  }

  const FieldShape& shape_;
  HaloMethod method_;
  Index3 source_margin_;
  Index3 target_margin_;
  std::unordered_map<int, std::vector<Box>> owned_;
};

/// Estimates the overlaps from a sample of the boxes, so that too many are refused quickly.
void require_few_overlaps(const FieldShape& shape, const TransferFinder& finder) {
  const auto boxes = shape.local_boxes();
  const std::int64_t step = std::ssize(boxes) / 256 + 1;
  std::int64_t estimate = 0;
  for (std::int64_t at = 0; at < std::ssize(boxes); at += step) {
    finder.for_each_neighbour(boxes[at], [&](int, const Index3&) {
      estimate += step;
      if (estimate > max_overlaps_per_rank) {
        throw InputError("nghost: the boxes of one rank overlap others more than " +
                         std::to_string(max_overlaps_per_rank) +
                         " times; use fewer ghosts, larger boxes or more ranks");
      }
    });
  }
}

std::vector<int> remote_neighbours(const FieldShape& shape, const TransferFinder& finder) {
  std::vector<int> neighbours;
  if (shape.layout().ranks() == 1) return neighbours;
  for (const int box : shape.local_boxes()) {
    finder.for_each_neighbour(box, [&](int other, const Index3&) {
      if (!shape.is_local(other)) neighbours.push_back(other);
    });
  }
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  return neighbours;
}

FieldRoutes find_field_routes(const PlannedField& field, HaloMethod method,
                              std::set<int>& partners) {
  const FieldShape& shape = field.shape;
  TransferFinder finder(field, method);
  require_few_overlaps(shape, finder);
  FieldRoutes routes;
  for (const int box : shape.local_boxes()) {
    std::ranges::copy(finder.into(box), std::back_inserter(routes.incoming));
  }
  for (const int box : remote_neighbours(shape, finder)) {
    if (shape.reaches(box)) {
      partners.insert(shape.layout().rank_of(box));
      continue;
    }
    std::ranges::copy_if(finder.into(box), std::back_inserter(routes.outgoing),
                         [&](const Transfer& transfer) { return shape.is_local(transfer.source); });
  }
  return routes;
}

/// Lays out one message for each rank that is sent to, or else received from, and places the
/// transfers in them.
std::vector<Message> lay_out_messages(const Group& group, std::vector<FieldRoutes>& fields,
                                      bool is_sent) {
  std::map<int, std::vector<std::pair<std::size_t, Transfer*>>> by_peer;
  for (std::size_t field = 0; field < group.size(); ++field) {
    const FieldShape& shape = group[field].shape;
    for (Transfer& transfer : is_sent ? fields[field].outgoing : fields[field].incoming) {
      const int box = is_sent ? transfer.target : transfer.source;
      if (!shape.reaches(box)) by_peer[shape.layout().rank_of(box)].emplace_back(field, &transfer);
    }
  }
  for (FieldRoutes& field : fields) field.points.of(is_sent).resize(by_peer.size());
  std::vector<Message> messages;
  for (const auto& [peer, contents] : by_peer) {
    const std::int64_t end = messages.empty() ? 0 : messages.back().offset + messages.back().size;
    Message message{peer, (end + message_alignment - 1) / message_alignment * message_alignment, 0};
    for (const auto& [field, transfer] : contents) {
      const FieldShape& shape = group[field].shape;
      std::int64_t& points = fields[field].points.of(is_sent)[messages.size()];
      transfer->message = static_cast<int>(messages.size());
      transfer->first_point = points;
      points += transfer->region.volume();
      message.size += transfer->region.volume() * shape.options().ncomp * shape.value_bytes();
    }
    messages.push_back(message);
  }
  return messages;
}

}  // namespace

bool precedes(const Transfer& a, const Transfer& b) {
  // The source's index is `p - shift`, so a larger shift means a lower index.
  return std::tie(a.source, b.shift[2], b.shift[1], b.shift[0]) <
         std::tie(b.source, a.shift[2], a.shift[1], a.shift[0]);
}

Routes find_routes(const Group& group, const HaloOptions& options) {
  require_valid(group, options);
  Routes routes;
  std::set<int> partners;
  for (const PlannedField& field : group)
    routes.fields.push_back(find_field_routes(field, options.method, partners));
  routes.partners.assign(partners.begin(), partners.end());
  routes.messages = {lay_out_messages(group, routes.fields, true),
                     lay_out_messages(group, routes.fields, false)};
  return routes;
}

}  // namespace halobench::detail
