#include "halobench/messages/detail/window.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <filesystem>
#include <numeric>
#include <string>

#include "halobench/platform/communicator.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench::detail {
namespace {

constexpr const char* label = "halobench::messages::window";

/// A large part gets whole huge pages.
std::int64_t page_size_for(std::int64_t size) {
  return size >= huge_page_bytes ? huge_page_bytes : sysconf(_SC_PAGESIZE);
}

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Opens one new, nameless file on every member; -1 where that fails. Collective.
int open_together(const Node& node, std::int64_t size) {
  const bool is_first = rank_in(node.comm()) == 0;
  std::string path = "/dev/shm/halobench-XXXXXX";
  int file = is_first ? mkostemp(path.data(), O_CLOEXEC) : -1;
  const bool is_made = file >= 0;
  MPI_Bcast(path.data(), static_cast<int>(path.size()), MPI_CHAR, 0, node.comm());
  if (!is_first) file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  MPI_Barrier(node.comm());
  if (is_made) unlink(path.c_str());
  if (file >= 0 && ftruncate(file, size) != 0) {
    close(file);
    return -1;
  }
  return file;
}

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

std::shared_ptr<const Window> Window::try_to_make(const Node& node, std::int64_t size) {
  std::int64_t total = 0;
  std::int64_t own_offset = 0;
  int member = 0;
  for (const std::int64_t theirs : node.gather(size)) {
    total = round_up(total, page_size_for(theirs));
    if (member++ == rank_in(node.comm())) own_offset = total;
    total += round_up(theirs, page_size_for(theirs));
  }
  // Containers keep this file system small. Past its size, a rank would crash.
  std::error_code error;
  const auto available = std::filesystem::space("/dev/shm", error).available;
  if (node.sum(error || static_cast<std::uintmax_t>(total) > available / 2 ? 1 : 0) > 0)
    return nullptr;

  const int file = open_together(node, total);
  const std::shared_ptr<Window> window(new Window(own_offset, size));
  const bool is_mapped = file >= 0 && window->map(file, total);
  if (file >= 0) close(file);
  return node.sum(is_mapped ? 0 : 1) == 0 ? window : nullptr;
}

bool Window::map(int file, std::int64_t total_size) {
  // Huge pages need an aligned address, which mmap does not promise.
  reserved_size_ = total_size + huge_page_bytes;
  reserved_ = mmap(nullptr, reserved_size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (reserved_ == MAP_FAILED) return false;
  void* start = reserved_;
  std::size_t room = reserved_size_;
  std::align(huge_page_bytes, total_size, start, room);
  if (mmap(start, total_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) ==
      MAP_FAILED)
    return false;
  data_ = static_cast<std::byte*>(start);
  // The first to touch a page decides its NUMA node.
  const std::int64_t own_pages = round_up(own_size_, page_size_for(own_size_));
  std::fill_n(data_ + own_offset_, own_pages, std::byte{});
  collapse_into_huge_pages(data_ + own_offset_, own_pages);
  Kokkos::Tools::allocateData(host_space(), label, data_ + own_offset_, own_size_);
  return true;
}

Window::~Window() {
  if (data_ != nullptr)
    Kokkos::Tools::deallocateData(host_space(), label, data_ + own_offset_, own_size_);
  if (reserved_ != nullptr && reserved_ != MAP_FAILED) munmap(reserved_, reserved_size_);
}

}  // namespace halobench::detail
