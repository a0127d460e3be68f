#include "halobench/messages/detail/window.hpp"

#include <Kokkos_Core.hpp>
#include <exception>
#include <filesystem>
#include <numeric>

namespace halobench::detail {
namespace {

constexpr std::int64_t value_bytes = sizeof(double);
constexpr std::int64_t line_bytes = 64;
constexpr const char* label = "halobench::messages::window";

/// Tools are told of a window, which Kokkos does not allocate.
auto host_space() {
  return Kokkos::Tools::make_space_handle(Kokkos::HostSpace::name());
}

}  // namespace

Node::Node(MPI_Comm comm) {
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm_);
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  for (const std::int64_t member : gather(rank)) members_.push_back(static_cast<int>(member));
}

std::vector<std::int64_t> Node::gather(std::int64_t value) const {
  int size = 0;
  MPI_Comm_size(comm_, &size);
  std::vector<std::int64_t> values(size);
  MPI_Allgather(&value, 1, MPI_INT64_T, values.data(), 1, MPI_INT64_T, comm_);
  return values;
}

std::int64_t Node::sum(std::int64_t value) const {
  const auto values = gather(value);
  return std::reduce(values.begin(), values.end());
}

// MPI backs a window with a file here, which containers keep small. Past it, a rank would crash.
bool Node::has_room_for(std::int64_t size) const {
  const auto bytes = static_cast<std::uintmax_t>(sum(size) * value_bytes);
  std::error_code error;
  const auto space = std::filesystem::space("/dev/shm", error);
  return sum(error || bytes > space.available / 2 ? 1 : 0) == 0;
}

Window::Window(const Node& node, std::int64_t size) : own_bytes_(size * value_bytes) {
  double* own = nullptr;
  const std::int64_t lines = size * value_bytes / line_bytes + 2;
  MPI_Win_allocate_shared(lines * line_bytes, 1, MPI_INFO_NULL, node.comm(),
                          static_cast<void*>(&own), &window_);
  MPI_Aint first_bytes = 0;
  int unit = 0;
  MPI_Win_shared_query(window_, 0, &first_bytes, &unit, static_cast<void*>(&values_));
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
  own += -reinterpret_cast<std::uintptr_t>(own) % line_bytes / value_bytes;
  std::fill_n(own, size, 0.0);
  own_offset_ = own - values_;
  Kokkos::Tools::allocateData(host_space(), label, own, own_bytes_);
}

// Freeing waits for every rank, which an error on this one alone would turn into a hang.
Window::~Window() {
  Kokkos::Tools::deallocateData(host_space(), label, values_ + own_offset_, own_bytes_);
  MPI_Win_unlock_all(window_);
  if (std::uncaught_exceptions() == 0) MPI_Win_free(&window_);
}

}  // namespace halobench::detail
