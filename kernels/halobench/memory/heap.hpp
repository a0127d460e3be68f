#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "halobench/memory/design.hpp"
#include "halobench/platform/runner.hpp"

namespace halobench {

/// Allocates, copies and advises memory for vectors. Tests replace it with one that records the
/// calls.
class Heap {
 public:
  struct Traffic {
    std::int64_t allocations = 0;
    std::int64_t bytes_copied = 0;  ///< between the sides; not what managed memory migrates
  };

  static constexpr std::int64_t unlimited = INT64_MAX;
  /// Unlimited on a CPU.
  static std::int64_t free_device_bytes();

  /// Managed memory past `managed_limit` bytes at once is refused: more than is free can hang a
  /// GPU.
  explicit Heap(ExecutionSpace space, std::int64_t managed_limit = free_device_bytes())
      : space_(std::move(space)), managed_room_(managed_limit) {}
  virtual ~Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  /// Throws InputError if managed memory is switched off, or past its limit.
  virtual std::byte* allocate(Place place, std::int64_t bytes);
  virtual void free(Place place, std::byte* data, std::int64_t bytes);
  /// Complete when it returns.
  void copy(Side to, std::byte* target, Side from, const std::byte* source, std::int64_t bytes);
  virtual void advise_host(const std::byte* managed, std::int64_t bytes);
  virtual void prefetch(const std::byte* managed, std::int64_t bytes, Side to);

  [[nodiscard]] const ExecutionSpace& space() const { return space_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  /// Counts bytes that a kernel, and not `copy`, moves between the sides.
  void count_copied(std::int64_t bytes) { traffic_.bytes_copied += bytes; }

 private:
  ExecutionSpace space_;
  std::int64_t managed_room_;
  Traffic traffic_;
};

}  // namespace halobench
