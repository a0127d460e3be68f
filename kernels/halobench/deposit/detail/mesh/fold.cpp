#include "halobench/deposit/detail/mesh/fold.hpp"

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

Place in_message(const std::vector<Message>& messages, const Transfer& transfer) {
  return {BoxStorage::dense(transfer.region, 0),
          {},
          doubles_per_sum,
          messages[transfer.message].offset / std::int64_t{sizeof(double)} +
              transfer.first_point * doubles_per_sum};
}

/// Cuts transfers into patches, and groups those by the slab of the box that they add to.
class PatchList {
 public:
  void add(const Transfer& transfer, const Place& from, const Place& to) {
    constexpr int slab = 8;
    const Box& region = transfer.region;
    const Index3 size{DirtyFlags::max_run,
                      max_patch_points / slab / std::min(region.extent()[0], DirtyFlags::max_run),
                      slab};
    for_each_tile(region, {region.lo[0], region.lo[1], 0}, size, [&](const Box& tile) {
      const auto [nx, ny, nz] = tile.extent();
      entries_.push_back(
          {{transfer.target, tile.lo[2] / slab}, {from.at(tile.lo), to.at(tile.lo), {nx, ny, nz}}});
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
    return {upload(space, "halobench::mesh::patches", patches),
            upload(space, "halobench::mesh::patch_groups", starts)};
  }

 private:
  struct Entry {
    std::pair<int, int> group;
    Patch patch;
  };

  std::vector<Entry> entries_;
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
struct Pack {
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

GhostFold::GhostFold(const ExecutionSpace& space, const FieldShape& shape, MPI_Comm comm)
    : connection_(comm) {
  const Group words{{shape.with_components(doubles_per_sum), shape.options().nghost, {}}};
  Routes routes = find_routes_together(words, {HaloMethod::sum_gather}, comm);
  channel_ = open_channel({space, connection_}, Transport::automatic, words, routes);
  succeed_or_throw_together(comm, [&] {
    const auto source_of = [&](const Transfer& transfer) {
      return Place{shape.storage(transfer.source), transfer.shift};
    };
    PatchList sent;
    PatchList local;
    PatchList received;
    for (const Transfer& transfer : routes.fields.front().outgoing) {
      sent.add(transfer, source_of(transfer), in_message(routes.messages.sends, transfer));
    }
    for (const Transfer& transfer : routes.fields.front().incoming) {
      const Place target{shape.storage(transfer.target)};
      if (shape.is_local(transfer.source)) {
        local.add(transfer, source_of(transfer), target);
      } else {
        received.add(transfer, in_message(routes.messages.receives, transfer), target);
      }
    }
    sent_ = sent.to_device(space);
    local_ = local.to_device(space);
    received_ = received.to_device(space);
  });
  connection_.watch(neighbours_of(routes));
}

void GhostFold::run(const ExecutionSpace& space, const MeshSums& sums, Schedule schedule) {
  with_schedule(schedule, [&]<Schedule How>() {
    if (sent_.patches.size() + received_.patches.size() == 0) {
      move_patches<How>("halobench::mesh::fold", space, local_, AddLocal<How>{sums});
      return;
    }
    wait_until([&] { return channel_->can_pack(); });
    connection_.begin_call();
    move_patches<How>("halobench::mesh::pack", space, sent_,
                      Pack{sums, reinterpret_cast<double*>(channel_->send_buffer())});
    space.fence("halobench::mesh::before_send");
    channel_->send({});
    connection_.mark_posted();
    move_patches<How>("halobench::mesh::fold", space, local_, AddLocal<How>{sums});
    wait_until([&] { return channel_->poll(); });
    move_patches<How>(
        "halobench::mesh::unpack", space, received_,
        AddReceived<How>{sums, reinterpret_cast<double*>(channel_->receive_buffer())});
    channel_->after_unpack(space);
    connection_.end_call();
    wait_until([&] { return channel_->has_sent(); });
  });
}

std::int64_t GhostFold::device_bytes() const {
  return channel_->device_bytes() + sent_.bytes() + local_.bytes() + received_.bytes();
}

}  // namespace halobench::detail
