#include "halobench/deposit/detail/boxes/fold.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "halobench/messages/detail/progress.hpp"
#include "halobench/platform/communicator.hpp"

namespace halobench::detail {
namespace {

constexpr int max_patch_points = 2048;
constexpr int doubles_per_sum = sizeof(FixedPoint) / sizeof(double);

/// Where a transfer's points lie, by their index in the target's box.
struct Place {
  BoxStorage storage;
  Index3 shift{};
  int doubles_per_point = 1;
  std::int64_t start = 0;

  [[nodiscard]] Patch::End at(const Index3& point) const {
    return {start + storage.offset_of(point - shift) * doubles_per_point,
            storage.row_stride * doubles_per_point, storage.plane_stride * doubles_per_point};
  }
};

/// In a buffer, from the double at `start` on.
Place packed(const Box& region, std::int64_t start) {
  return {BoxStorage::dense(region, 0), {}, doubles_per_sum, start};
}

/// Cuts transfers into patches, and groups those by the slab of the box that they add to.
class PatchList {
 public:
  void add(int target, const Box& region, const Place& from, const Place& to) {
    constexpr int slab = 8;
    const Index3 size{DirtyFlags::max_run,
                      max_patch_points / slab / std::min(region.extent()[0], DirtyFlags::max_run),
                      slab};
    for_each_tile(region, {region.lo[0], region.lo[1], 0}, size, [&](const Box& tile) {
      const auto [nx, ny, nz] = tile.extent();
      entries_.push_back(
          {{target, tile.lo[2] / slab}, {from.at(tile.lo), to.at(tile.lo), {nx, ny, nz}}});
    });
  }

  PatchGroups to_device(const ExecutionSpace& space) {
    std::ranges::stable_sort(entries_, {}, &Entry::group);
    std::vector<Patch> patches;
    std::vector<int> starts;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (at == 0 || entries_[at].group != entries_[at - 1].group)
        starts.push_back(static_cast<int>(at));
      patches.push_back(entries_[at].patch);
    }
    starts.push_back(static_cast<int>(patches.size()));
    return {upload(space, "halobench::deposit::patches", patches),
            upload(space, "halobench::deposit::patch_groups", starts)};
  }

 private:
  struct Entry {
    std::pair<int, int> group;
    Patch patch;
  };

  std::vector<Entry> entries_;
};

/// The patches of all steps of a fold.
class FoldLists {
 public:
  explicit FoldLists(const Routes& routes)
      : next_sent_(starts_of(routes.messages.sends)),
        next_received_(starts_of(routes.messages.receives)) {}

  /// Call it for each field in turn. The field's sums begin at `start`.
  void add(const FieldShape& shape, std::int64_t start, const FieldRoutes& routes) {
    const auto source_of = [&](const Transfer& transfer) {
      return Place{shape.storage(transfer.source), transfer.shift, 1, start};
    };
    const auto in_message = [](const std::vector<std::int64_t>& next, const Transfer& transfer) {
      return packed(transfer.region,
                    next[transfer.message] + transfer.first_point * doubles_per_sum);
    };
    for (const Transfer& transfer : routes.outgoing) {
      sent.add(transfer.target, transfer.region, source_of(transfer),
               in_message(next_sent_, transfer));
    }
    for (const Transfer& transfer : routes.incoming) {
      const Place target{shape.storage(transfer.target), {}, 1, start};
      if (shape.is_local(transfer.source)) {
        add_local(transfer, shape.valid(transfer.source), source_of(transfer), target);
      } else {
        received.add(transfer.target, transfer.region, in_message(next_received_, transfer),
                     target);
      }
    }
    advance(next_sent_, routes.points.sends);
    advance(next_received_, routes.points.receives);
  }

  PatchList sent;
  PatchList local;
  PatchList received;
  PatchList to_aside;
  PatchList from_aside;
  std::int64_t aside_size = 0;

 private:
  static std::vector<std::int64_t> starts_of(const std::vector<Message>& messages) {
    std::vector<std::int64_t> starts(messages.size());
    std::ranges::transform(messages, starts.begin(), [](const Message& message) {
      return message.offset / std::int64_t{sizeof(double)};
    });
    return starts;
  }

  static void advance(std::vector<std::int64_t>& next, const std::vector<std::int64_t>& points) {
    for (std::size_t at = 0; at < points.size(); ++at) next[at] += points[at] * doubles_per_sum;
  }

  void add_local(const Transfer& transfer, const Box& valid, const Place& from, const Place& to) {
    const Box nodes = intersection(transfer.region, valid.shifted(transfer.shift));
    std::vector<Box> ghosts;
    append_difference(transfer.region, nodes, ghosts);
    for (const Box& piece : ghosts) local.add(transfer.target, piece, from, to);
    if (nodes.empty()) return;
    to_aside.add(transfer.target, nodes, from, packed(nodes, aside_size));
    from_aside.add(transfer.target, nodes, packed(nodes, aside_size), to);
    aside_size += nodes.volume() * doubles_per_sum;
  }

  /// Where the next field begins in each message, in doubles.
  std::vector<std::int64_t> next_sent_;
  std::vector<std::int64_t> next_received_;
};

/// Calls `move(from, to, count)` for the points of patches. A GPU team takes a patch, with a point
/// to a thread; a CPU thread takes a group, row by row.
template <class Move>
struct EachPatch {
  const Patch* patches;
  const int* starts;
  Move move;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Patch patch = patches[team.league_rank()];
    const int nx = patch.extent[0];
    const int ny = patch.extent[1];
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, nx * ny * patch.extent[2]),
                         [&](int at) { visit(patch, at % nx, at / nx % ny, at / nx / ny, 1); });
  }

  void operator()(int group) const {
    const EachPatch own = *this;  // a local copy, which no store can alias
    for (int at = starts[group]; at < own.starts[group + 1]; ++at) {
      const Patch patch = own.patches[at];
      for (int k = 0; k < patch.extent[2]; ++k) {
        for (int j = 0; j < patch.extent[1]; ++j) own.visit(patch, 0, j, k, patch.extent[0]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void visit(const Patch& patch, std::int64_t i, int j, int k,
                                         int count) const {
    const auto offset = [&](const Patch::End& end, int step) {
      return end.offset + i * step + j * end.row_stride + k * end.plane_stride;
    };
    move(offset(patch.from, Move::from_step), offset(patch.to, Move::to_step), count);
  }
};

template <Schedule How, class Move>
void move_patches(const char* label, const ExecutionSpace& space, const PatchGroups& groups,
                  const Move& move) {
  if (groups.patches.extent(0) == 0) return;
  const EachPatch<Move> kernel{groups.patches.data(), groups.starts.data(), move};
  if constexpr (How == Schedule::gpu) {
    launch_teams(label, space, static_cast<int>(groups.patches.size()), 128, 0, kernel);
  } else {
    Kokkos::parallel_for(label, BalancedRange(space, 0, groups.starts.size() - 1), kernel);
  }
}

/// On a GPU, the teams of two patches may add to one point.
template <Schedule How>
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): it takes the template argument for one
constexpr SharedWith fold_sharing = How == Schedule::gpu ? SharedWith::all : SharedWith::none;

template <Schedule How>
struct AddLocal {
  static constexpr int from_step = 1;
  static constexpr int to_step = 1;
  MeshSums sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t from, std::int64_t to, int count) const {
    sums.dirty.for_each(from, count, [&](int step) {
      sums.add<fold_sharing<How>>(to + step, sums.exact_sums[from + step]);
    });
  }
};

/// The words of a sum travel as the bits of doubles, which nothing on the way does arithmetic on.
struct PackSums {
  static constexpr int from_step = 1;
  static constexpr int to_step = doubles_per_sum;
  MeshSums sums;
  double* buffer;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t from, std::int64_t to, int count) const {
    for (int word = 0; word < count * to_step; ++word) buffer[to + word] = 0;
    sums.dirty.for_each(from, count, [&](std::int64_t step) {
      const FixedPoint sum = sums.exact_sums[from + step];
      buffer[to + step * to_step] = Kokkos::bit_cast<double>(sum.low);
      buffer[to + step * to_step + 1] = Kokkos::bit_cast<double>(sum.high);
    });
  }
};

template <Schedule How>
struct AddReceived {
  static constexpr int from_step = doubles_per_sum;
  static constexpr int to_step = 1;
  MeshSums sums;
  const double* buffer;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t from, std::int64_t to, int count) const {
    for (std::int64_t step = 0; step < count; ++step) {
      const FixedPoint sum{Kokkos::bit_cast<std::uint64_t>(buffer[from + step * from_step]),
                           Kokkos::bit_cast<std::uint64_t>(buffer[from + step * from_step + 1])};
      if ((sum.low | sum.high) != 0) sums.add<fold_sharing<How>>(to + step, sum);
    }
  }
};

}  // namespace

GhostFold::GhostFold(const ExecutionSpace& space, const std::vector<FieldShape>& shapes,
                     std::span<const std::int64_t> starts, MPI_Comm comm)
    : connection_(comm) {
  Group words;
  for (const FieldShape& shape : shapes) {
    words.push_back({shape.with_components(doubles_per_sum), shape.options().nghost, {}});
  }
  Routes routes = find_routes_together(words, {HaloMethod::sum_gather}, comm);
  channel_ = open_channel({space, connection_}, Transport::automatic, words, routes);
  succeed_or_throw_together(comm, [&] {
    FoldLists lists(routes);
    for (std::size_t c = 0; c < shapes.size(); ++c)
      lists.add(shapes[c], starts[c], routes.fields[c]);
    sent_ = lists.sent.to_device(space);
    local_ = lists.local.to_device(space);
    received_ = lists.received.to_device(space);
    to_aside_ = lists.to_aside.to_device(space);
    from_aside_ = lists.from_aside.to_device(space);
    aside_ = allocate<double>(space, "halobench::deposit::aside", lists.aside_size);
  });
  connection_.watch(neighbours_of(routes));
}

void GhostFold::run(const ExecutionSpace& space, const MeshSums& sums, Schedule schedule) {
  with_schedule(schedule, [&]<Schedule How>() {
    const auto fold_locally = [&] {
      const char* const label = "halobench::deposit::fold";
      move_patches<How>(label, space, to_aside_, PackSums{sums, aside_.data()});
      move_patches<How>(label, space, local_, AddLocal<How>{sums});
      move_patches<How>(label, space, from_aside_, AddReceived<How>{sums, aside_.data()});
    };
    if (sent_.patches.size() + received_.patches.size() == 0) {
      fold_locally();
      return;
    }
    wait_until([&] { return channel_->can_pack(); });
    connection_.begin_call();
    move_patches<How>("halobench::deposit::pack", space, sent_,
                      PackSums{sums, reinterpret_cast<double*>(channel_->send_buffer())});
    space.fence("halobench::deposit::before_send");
    channel_->send({});
    connection_.mark_posted();
    fold_locally();
    wait_until([&] { return channel_->poll(); });
    move_patches<How>(
        "halobench::deposit::unpack", space, received_,
        AddReceived<How>{sums, reinterpret_cast<double*>(channel_->receive_buffer())});
    channel_->after_unpack(space);
    connection_.end_call();
    wait_until([&] { return channel_->has_sent(); });
  });
}

std::int64_t GhostFold::device_bytes() const {
  return channel_->device_bytes() + sent_.bytes() + local_.bytes() + received_.bytes() +
         to_aside_.bytes() + from_aside_.bytes() + bytes_of(aside_);
}

}  // namespace halobench::detail
