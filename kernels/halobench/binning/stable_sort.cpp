#include "halobench/binning/stable_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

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
  const std::uint32_t per_thread = sort.step.is_on_gpu() ? 1 : 1024;
  sort.step.for_each("halobench::sort::find_starts",
                     static_cast<int>(sort.last_key / per_thread) + 1,
                     FindStarts{sorted_keys, sort.count, sort.last_key + 1, per_thread, starts});
}

/// One pass of a counting sort. Each worker takes one run of the items, and has its own counters.
struct CountingPass {
  int count;
  int workers;
  std::int64_t counters_per_worker;
  int* counters;
  std::uint32_t last_key;
  int shift;
  std::uint32_t mask;
  const std::uint32_t* keys;
  const int* indices;          ///< none: the items are in their first order
  std::uint32_t* sorted_keys;  ///< none: they are not needed
  int* sorted_indices;

  /// Calls `visit(item, key, counter)`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_item(int worker, Visit visit) const {
    int* const own = counters + worker * counters_per_worker;
    const auto end = static_cast<int>(std::int64_t{count} * (worker + 1) / workers);
    for (auto at = static_cast<int>(std::int64_t{count} * worker / workers); at < end; ++at) {
      const std::uint32_t key = keys[at] < last_key ? keys[at] : last_key;
      visit(at, key, own[key >> shift & mask]);
    }
  }
};

struct CountDigits {
  CountingPass pass;

  KOKKOS_FUNCTION void operator()(int worker) const {
    const CountingPass own = pass;  // which no store below can alias
    int* const counters = own.counters + worker * own.counters_per_worker;
    for (std::int64_t digit = 0; digit < own.counters_per_worker; ++digit) counters[digit] = 0;
    own.for_each_item(worker, [](int /*at*/, std::uint32_t /*key*/, int& counter) { ++counter; });
  }
};

struct PlaceDigits {
  CountingPass pass;
  int* starts;

  KOKKOS_FUNCTION void operator()(int digit, int& placed, bool is_final) const {
    if (is_final && starts != nullptr) starts[digit] = placed;
    for (int worker = 0; worker < pass.workers; ++worker) {
      int& counter = pass.counters[worker * pass.counters_per_worker + digit];
      const int count = counter;
      if (is_final) counter = placed;
      placed += count;
    }
  }
};

struct MoveItems {
  CountingPass pass;

  KOKKOS_FUNCTION void operator()(int worker) const {
    const CountingPass own = pass;  // which no store below can alias
    own.for_each_item(worker, [&](int at, std::uint32_t key, int& counter) {
      const int place = counter++;
      own.sorted_indices[place] = own.indices == nullptr ? at : own.indices[at];
      if (own.sorted_keys != nullptr) own.sorted_keys[place] = key;
    });
  }
};

/// One pass if a counter for every key takes no more room than the items; else one for each digit.
class CpuSort {
 public:
  CpuSort(const StableSort& sort, ScratchAllocator& scratch)
      : sort_(sort), workers_(std::clamp(sort.count / least_per_worker, 1, sort.step.threads())) {
    const std::int64_t keys = std::int64_t{sort.last_key} + 1;
    if (keys * workers_ > std::max(sort.count, 1 << most_digit_bits)) {
      passes_ = (key_bits(sort) - 1) / most_digit_bits + 1;
    }
    digit_bits_ = (key_bits(sort) - 1) / passes_ + 1;
    digits_ = passes_ == 1 ? static_cast<int>(keys) : 1 << digit_bits_;
    counters_ = scratch.take<int>(workers_ * counters_per_worker());
    if (passes_ == 1) return;
    for (auto& array : keys_) array = scratch.take<std::uint32_t>(sort.count);
    indices_ = scratch.take<int>(sort.count);
  }

  void run(const std::uint32_t* keys, int* order, int* starts) const {
    const Step step{sort_.step.space, workers_ == 1 ? Runner::serial : sort_.step.runner};
    const int* indices = nullptr;
    for (int number = 0; number < passes_; ++number) {
      const CountingPass pass{sort_.count,
                              workers_,
                              counters_per_worker(),
                              counters_,
                              sort_.last_key,
                              number * digit_bits_,
                              UINT32_MAX >> (32 - digit_bits_),
                              keys,
                              indices,
                              keys_[number % 2],
                              (passes_ - number) % 2 == 1 ? order : indices_};
      step.for_each("halobench::sort::count", workers_, CountDigits{pass});
      step.scan<int>("halobench::sort::place", digits_,
                     PlaceDigits{pass, passes_ == 1 ? starts : nullptr});
      step.for_each("halobench::sort::move", workers_, MoveItems{pass});
      keys = pass.sorted_keys;
      indices = pass.sorted_indices;
    }
    if (passes_ > 1) find_starts(sort_, keys, starts);
  }

 private:
  static constexpr int least_per_worker = 4096;
  static constexpr int most_digit_bits = 11;

  /// In whole cache lines.
  [[nodiscard]] std::int64_t counters_per_worker() const {
    return (std::int64_t{digits_} + 15) / 16 * 16;
  }

  const StableSort& sort_;
  int workers_;
  int passes_ = 1;
  int digit_bits_;
  int digits_;
  int* counters_;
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
  if (sort.step.is_on_gpu()) {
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
