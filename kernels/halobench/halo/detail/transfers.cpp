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
constexpr std::int64_t message_alignment = 32;  // doubles

bool is_identity(const Transfer& transfer) {
  return transfer.source == transfer.target && transfer.shift == Index3{};
}

/// Lists what a box needs, for any box of the layout.
class TransferFinder {
 public:
  TransferFinder(const FieldShape& shape, const HaloOptions& options)
      : shape_(shape),
        method_(options.method),
        source_margin_(is_sum(method_) ? shape.options().nghost : Index3{}),
        target_margin_(is_sum(method_) ? options.dst_nghost : shape.options().nghost) {}

  /// Calls `visit(number, shift)` for the boxes that may exchange values with `box`, either way.
  template <class Visit>
  void for_each_neighbour(int box, Visit visit) const {
    shape_.for_each_image(shape_.valid(box).grown(target_margin_), source_margin_, visit);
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

/// Lays out one message for each rank that holds a `far_end`, and places the transfers in them.
std::vector<Message> lay_out_messages(const FieldShape& shape, std::vector<Transfer>& transfers,
                                      int Transfer::* far_end) {
  std::map<int, std::vector<Transfer*>> by_peer;
  for (Transfer& transfer : transfers) {
    const int box = transfer.*far_end;
    if (!shape.reaches(box)) by_peer[shape.layout().rank_of(box)].push_back(&transfer);
  }
  std::vector<Message> messages;
  for (const auto& [peer, contents] : by_peer) {
    const std::int64_t blocks = (buffer_size(messages) + message_alignment - 1) / message_alignment;
    Message message{peer, blocks * message_alignment, 0};
    for (Transfer* transfer : contents) {
      transfer->message = static_cast<int>(messages.size());
      transfer->offset_in_message = message.size;
      message.size += transfer->region.volume() * shape.options().ncomp;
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

Routes find_routes(const FieldShape& shape, const HaloOptions& options) {
  require_valid(options, shape.options().nghost);
  if (options.method == HaloMethod::sum_old && shape.is_borrowed()) {
    throw InputError(
        "method: sum_old copies one array, but these boxes are apart; use another sum");
  }
  TransferFinder finder(shape, options);
  require_few_overlaps(shape, finder);

  Routes routes;
  for (const int box : shape.local_boxes()) {
    std::ranges::copy(finder.into(box), std::back_inserter(routes.incoming));
  }
  std::set<int> partners;
  for (const int box : remote_neighbours(shape, finder)) {
    if (shape.reaches(box)) {
      partners.insert(shape.layout().rank_of(box));
      continue;
    }
    std::ranges::copy_if(finder.into(box), std::back_inserter(routes.outgoing),
                         [&](const Transfer& transfer) { return shape.is_local(transfer.source); });
  }
  routes.partners.assign(partners.begin(), partners.end());
  routes.messages.receives = lay_out_messages(shape, routes.incoming, &Transfer::source);
  routes.messages.sends = lay_out_messages(shape, routes.outgoing, &Transfer::target);
  return routes;
}

}  // namespace halobench::detail
