#include "halobench/binning/stable_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "halobench/binning/counting_sort.hpp"
#include "halobench/binning/team_sort.hpp"
#include "halobench/platform/vendor_sort.hpp"

namespace halobench {
namespace {

/// Hands out aligned arrays from scratch memory. With none, it only adds up their sizes.
class ScratchAllocator {
 public:
  explicit ScratchAllocator(std::byte* scratch) : scratch_(scratch) {}

  template <class T>
  T* take(std::int64_t count) {
    constexpr int alignment = 256;
    T* const array = scratch_ == nullptr ? nullptr : reinterpret_cast<T*>(scratch_ + used_);
    used_ += (count * std::int64_t{sizeof(T)} + alignment - 1) / alignment * alignment;
    return array;
  }
  [[nodiscard]] std::int64_t used() const { return used_; }

 private:
  std::byte* scratch_;
  std::int64_t used_ = 0;
};

bool has_gpu_schedule(const StableSort& sort) {
  return sort.step.runner == Runner::device && sort.schedule == Schedule::gpu;
}

int key_bits(const StableSort& sort) {
  return std::max(static_cast<int>(std::bit_width(sort.last_key)), 1);
}

/// A thread searches for the first of its keys, and walks on to the others.
struct FindStarts {
  const std::uint32_t* sorted_keys;
  int count;
  std::uint32_t keys;
  std::uint32_t keys_per_thread;
  int* starts;

  KOKKOS_FUNCTION void operator()(int thread) const {
    const std::uint32_t first = thread * keys_per_thread;
    const std::uint32_t end = Kokkos::min(first + keys_per_thread, keys);
    int below = 0;
    for (int left = count; left > 0; left /= 2) {
      if (sorted_keys[below + left / 2] < first) below += left - left / 2;
    }
    for (std::uint32_t key = first; key < end; ++key) {
      while (below < count && sorted_keys[below] < key) ++below;
      starts[key] = below;
    }
  }
};

void find_starts(const StableSort& sort, const std::uint32_t* sorted_keys, int* starts) {
  if (starts == nullptr) return;
  const std::uint32_t per_thread = has_gpu_schedule(sort) ? 1 : 1024;
  sort.step.for_each("halobench::sort::find_starts",
                     static_cast<int>(sort.last_key / per_thread) + 1,
                     FindStarts{sorted_keys, sort.count, sort.last_key + 1, per_thread, starts});
}

/// The items of one pass of a radix sort, which are binned by one digit of their keys.
struct ByDigit {
  std::uint32_t last_key;
  int shift;
  std::uint32_t mask;
  const std::uint32_t* keys;
  const int* indices;          ///< none: the items are in their first order
  std::uint32_t* sorted_keys;  ///< none: they are not needed
  int* sorted_indices;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t key(int item) const {
    return keys[item] < last_key ? keys[item] : last_key;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t find_key(int item) const {
    return key(item);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bin_of(std::uint32_t word) const {
    return word >> shift & mask;
  }
  KOKKOS_FORCEINLINE_FUNCTION void move(int item, std::uint32_t word, int place) const {
    sorted_indices[place] = indices == nullptr ? item : indices[item];
    if (sorted_keys != nullptr) sorted_keys[place] = word;
  }
};

/// One pass if a counter for every key takes no more room than the items; else one for each digit.
class CpuSort {
 public:
  CpuSort(const StableSort& sort, ScratchAllocator& scratch)
      : sort_(sort),
        counting_{
            sort.count,
            std::clamp(sort.count / cpu_tuning::sort_items_per_thread, 1, sort.step.threads()), 0} {
    constexpr int most_bits = cpu_tuning::sort_digit_bits;
    const std::int64_t keys = std::int64_t{sort.last_key} + 1;
    if (keys * counting_.workers > std::max(sort.count, 1 << most_bits)) {
      passes_ = (key_bits(sort) - 1) / most_bits + 1;
    }
    digit_bits_ = (key_bits(sort) - 1) / passes_ + 1;
    counting_.bins = passes_ == 1 ? static_cast<int>(keys) : 1 << digit_bits_;
    counting_.counters = scratch.take<int>(counting_.counter_count());
    if (passes_ == 1) return;
    for (auto& array : keys_) array = scratch.take<std::uint32_t>(sort.count);
    indices_ = scratch.take<int>(sort.count);
  }

  void run(const std::uint32_t* keys, int* order, int* starts) const {
    const Step step{sort_.step.space, counting_.workers == 1 ? Runner::serial : sort_.step.runner};
    const int* indices = nullptr;
    for (int number = 0; number < passes_; ++number) {
      const ByDigit pass{sort_.last_key,
                         number * digit_bits_,
                         UINT32_MAX >> (32 - digit_bits_),
                         keys,
                         indices,
                         keys_[number % 2],
                         (passes_ - number) % 2 == 1 ? order : indices_};
      counting_.run(step,
                    {"halobench::sort::count", "halobench::sort::place", "halobench::sort::move"},
                    pass, passes_ == 1 ? starts : nullptr);
      keys = pass.sorted_keys;
      indices = pass.sorted_indices;
    }
    if (passes_ > 1) find_starts(sort_, keys, starts);
  }

 private:
  const StableSort& sort_;
  CountingSort counting_;
  int passes_ = 1;
  int digit_bits_;
  std::array<std::uint32_t*, 2> keys_{};
  int* indices_ = nullptr;
};

struct MakePair {
  const std::uint32_t* keys;
  std::uint32_t last_key;
  std::uint32_t* clamped_keys;
  int* indices;

  KOKKOS_FUNCTION void operator()(int at) const {
    clamped_keys[at] = keys[at] < last_key ? keys[at] : last_key;
    indices[at] = at;
  }
};

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
constexpr auto pair_sort_bytes = vendor_sort_scratch_bytes;
constexpr auto sort_pairs = vendor_sort_pairs;
#else
constexpr auto pair_sort_bytes = team_sort_scratch_bytes;
constexpr auto sort_pairs = team_sort_pairs;
#endif

class GpuSort {
 public:
  GpuSort(const StableSort& sort, ScratchAllocator& scratch)
      : sort_(sort),
        keys_(scratch.take<std::uint32_t>(sort.count)),
        indices_(scratch.take<int>(sort.count)),
        sorted_keys_(scratch.take<std::uint32_t>(sort.count)),
        scratch_(scratch.take<std::byte>(
            static_cast<std::int64_t>(pair_sort_bytes(sort.count, key_bits(sort))))) {}

  void run(const std::uint32_t* keys, int* order, int* starts) const {
    sort_.step.for_each("halobench::sort::make_pairs", sort_.count,
                        MakePair{keys, sort_.last_key, keys_, indices_});
    sort_pairs(sort_.step.space, keys_, indices_, sorted_keys_, order, sort_.count, key_bits(sort_),
               scratch_);
    find_starts(sort_, sorted_keys_, starts);
  }

 private:
  const StableSort& sort_;
  std::uint32_t* keys_;
  int* indices_;
  std::uint32_t* sorted_keys_;
  std::byte* scratch_;
};

template <class Use>
void with_method(const StableSort& sort, ScratchAllocator& scratch, Use use) {
  if (has_gpu_schedule(sort)) {
    use(GpuSort(sort, scratch));
  } else {
    use(CpuSort(sort, scratch));
  }
}

}  // namespace

std::int64_t StableSort::scratch_bytes() const {
  ScratchAllocator sizes(nullptr);
  with_method(*this, sizes, [](const auto& /*method*/) {});
  return sizes.used();
}

void StableSort::run(const std::uint32_t* keys, int* order, int* starts, std::byte* scratch) const {
  ScratchAllocator arrays(scratch);
  with_method(*this, arrays, [&](const auto& method) { method.run(keys, order, starts); });
}

}  // namespace halobench
