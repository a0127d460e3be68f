#pragma once

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "halobench/halo/detail/transfers.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {

/// Carries one message to and from each peer, between buffers that live as long as it does.
class Channel {
 public:
  /// `comm` must outlive the channel, and carry no other point-to-point messages.
  Channel(const ExecutionSpace& space, MPI_Comm comm, const Routes& routes,
          const HaloOptions& options);
  /// Waits for messages still under way.
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  [[nodiscard]] double* send_buffer() const { return sent_.device.data(); }
  [[nodiscard]] double* receive_buffer() const { return received_.device.data(); }
  [[nodiscard]] std::int64_t device_bytes() const;

  /// Sends what the work queued on `space` leaves in the send buffer. Fences if there are peers.
  void start(const ExecutionSpace& space);
  /// Work queued on `space` after this finds the messages in the receive buffer.
  void finish(const ExecutionSpace& space);

 private:
  struct Side {
    Side(const ExecutionSpace& space, const std::string& label,
         const std::vector<Message>& messages, const HaloOptions& options);

    [[nodiscard]] bool is_staged() const { return staging.is_allocated(); }
    [[nodiscard]] double* seen_by_mpi() const {
      return is_staged() ? staging.data() : device.data();
    }

    std::vector<Message> pieces;
    DeviceArray<double> device;
    Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> staging;
  };

  void wait();

  MPI_Comm comm_;
  Side sent_;
  Side received_;
  std::vector<MPI_Request> requests_;
  std::string fence_label_ = "halobench::halo::before_send";
};

}  // namespace halobench::detail
