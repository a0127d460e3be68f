#include "halobench/halo/detail/channel.hpp"

#include <algorithm>

#include "halobench/platform/vendor.hpp"

namespace halobench::detail {
namespace {

// One tag serves: MPI matches the messages between two ranks in the order they were posted.
constexpr int tag = 0;

}  // namespace

Channel::Side::Side(const ExecutionSpace& space, const std::string& label,
                    const std::vector<Message>& messages, const HaloOptions& options) {
  const std::int64_t max_size = options.max_message_bytes / std::int64_t{sizeof(double)};
  if (messages.empty()) return;
  for (const Message& message : messages) {
    for (std::int64_t done = 0; done < message.size; done += max_size) {
      pieces.push_back(
          {message.peer, message.offset + done, std::min(max_size, message.size - done)});
    }
  }
  device = allocate_zeros(space, label, buffer_size(messages));
  if (options.always_stage || (on_gpu && !mpi_takes_device_pointers())) {
    staging = decltype(staging)(label + "::staging", device.size());
  }
}

Channel::Channel(const ExecutionSpace& space, MPI_Comm comm, const Routes& routes,
                 const HaloOptions& options)
    : comm_(comm),
      sent_(space, "halobench::halo::send", routes.sends, options),
      received_(space, "halobench::halo::receive", routes.receives, options) {
  requests_.reserve(sent_.pieces.size() + received_.pieces.size());
}

Channel::~Channel() {
  wait();
}

std::int64_t Channel::device_bytes() const {
  return static_cast<std::int64_t>(sizeof(double) *
                                   (sent_.device.size() + received_.device.size()));
}

void Channel::start(const ExecutionSpace& space) {
  if (sent_.pieces.empty() && received_.pieces.empty()) return;
  if (sent_.is_staged()) Kokkos::deep_copy(space, sent_.staging, sent_.device);
  // Receives wait for this too: the last call's unpacking may still be reading their buffer.
  space.fence(fence_label_);
  for (const Message& piece : received_.pieces) {
    MPI_Irecv(received_.seen_by_mpi() + piece.offset, static_cast<int>(piece.size), MPI_DOUBLE,
              piece.peer, tag, comm_, &requests_.emplace_back());
  }
  for (const Message& piece : sent_.pieces) {
    MPI_Isend(sent_.seen_by_mpi() + piece.offset, static_cast<int>(piece.size), MPI_DOUBLE,
              piece.peer, tag, comm_, &requests_.emplace_back());
  }
}

void Channel::finish(const ExecutionSpace& space) {
  wait();
  if (received_.is_staged()) Kokkos::deep_copy(space, received_.device, received_.staging);
}

void Channel::wait() {
  if (requests_.empty()) return;
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace halobench::detail
