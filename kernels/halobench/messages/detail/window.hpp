#pragma once

#include <mpi.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace halobench::detail {

/// The ranks of a communicator that share memory with this one. Members are collective over them.
class Node {
 public:
  explicit Node(MPI_Comm comm);
  ~Node() { MPI_Comm_free(&comm_); }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  /// Their ranks in the original communicator, rising.
  [[nodiscard]] const std::vector<int>& members() const { return members_; }
  [[nodiscard]] bool has(int rank) const { return std::ranges::binary_search(members_, rank); }

  /// Returns the value of each member.
  [[nodiscard]] std::vector<std::int64_t> gather(std::int64_t value) const;
  [[nodiscard]] std::int64_t sum(std::int64_t value) const;

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  std::vector<int> members_;
};

/// Zeroed memory that a whole node shares, and of which each rank has a part. It is not one of
/// MPI's windows, as freeing those waits for every rank. This one goes with the last rank to
/// destroy it, or to end, in any order.
class Window {
 public:
  /// Null, on every member, if it would take over half of what is free in /dev/shm, or if one of
  /// them cannot map it. `size` is this rank's, in bytes. Collective.
  static std::shared_ptr<const Window> try_to_make(const Node& node, std::int64_t size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }
  /// The offset of this rank's part, which starts a page.
  [[nodiscard]] std::int64_t own_offset() const { return own_offset_; }
  [[nodiscard]] std::int64_t own_size() const { return own_size_; }
  /// Orders loads and stores against the messages before and after.
  static void sync() { std::atomic_thread_fence(std::memory_order_seq_cst); }

 private:
  Window(std::int64_t own_offset, std::int64_t own_size)
      : own_offset_(own_offset), own_size_(own_size) {}
  bool map(int file, std::int64_t total_size);

  void* reserved_ = nullptr;  ///< the addresses that hold `data_`
  std::size_t reserved_size_ = 0;
  std::byte* data_ = nullptr;
  std::int64_t own_offset_;
  std::int64_t own_size_;
};

}  // namespace halobench::detail
