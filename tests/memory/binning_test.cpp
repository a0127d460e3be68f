#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "../kernels/space.hpp"
#include "halobench/binning/binner.hpp"
#include "halobench/binning/stable_sort.hpp"
#include "halobench/binning/team_sort.hpp"
#include "halobench/input_error.hpp"

namespace halobench::test {
namespace {

std::vector<int> download(const int* array, std::size_t size) {
  Kokkos::fence();
  const auto host =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), DeviceArray<const int>(array, size));
  return {host.data(), host.data() + size};
}

template <class Key>
std::vector<int> stable_order(int count, Key key) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  return order;
}

void expect_binned(Binner& binner, bool keeps_order, const std::vector<int>& keys, int bins) {
  const auto bin_of = [&](int item) {
    return keys[item] >= 0 && keys[item] < bins ? keys[item] : bins;
  };
  const int count = static_cast<int>(keys.size());
  const std::vector<int> expected = stable_order(count, bin_of);
  std::vector<int> expected_starts(bins + 2);
  for (int item = 0; item < count; ++item) ++expected_starts[bin_of(item) + 1];
  std::partial_sum(expected_starts.begin(), expected_starts.end(), expected_starts.begin());

  const ExecutionSpace space = test_space();
  const auto on_device = upload(space, "keys", keys);
  const Bins result = binner.run(space, on_device.data(), count, bins);
  std::vector<int> order = download(result.order, count);
  for (int bin = 0; !keeps_order && bin <= bins; ++bin) {
    std::sort(order.begin() + expected_starts[bin], order.begin() + expected_starts[bin + 1]);
  }
  expected_starts.pop_back();
  EXPECT_EQ(order, expected) << count << " items, " << bins << " bins";
  EXPECT_EQ(download(result.starts, bins + 1), expected_starts);
}

// Among these are no items, no bins, empty bins, one giant bin, and keys that name none.
TEST(Binning, GivesTheOrderOfAStableSort) {
  std::mt19937 engine(4);
  for (const BinningMethod method :
       {BinningMethod::serial, BinningMethod::ticket, BinningMethod::stable}) {
    Binner binner(method);
    for (const int count : {0, 1, 20'001, 333}) {
      for (const int bins : {0, 1, 16, 3000, 100'000}) {
        std::vector<int> keys(count);
        for (int& key : keys) key = static_cast<int>(engine() % (bins + 4)) - 2;
        expect_binned(binner, method != BinningMethod::ticket, keys, bins);
        expect_binned(binner, method != BinningMethod::ticket, std::vector(count, bins / 2), bins);
      }
    }
  }
}

TEST(Binning, SortsWholeWordsOnTheHost) {
  std::mt19937 engine(5);
  std::vector<std::uint32_t> keys(30'000);
  for (std::uint32_t& key : keys) key = engine() & 0xC0301803U;  // ties in every digit
  const int count = static_cast<int>(keys.size());
  for (const Runner runner : {Runner::serial, Runner::host_threads}) {
    const StableSort sort{{test_space(), runner}, count};
    std::vector<std::byte> scratch(sort.scratch_bytes());
    std::vector<int> order(count);
    sort.run(keys.data(), order.data(), nullptr, scratch.data());
    EXPECT_EQ(order, stable_order(count, [&](int item) { return keys[item]; }));
  }
}

TEST(Binning, TheGpuScheduleSortsAndFindsTheStarts) {
  const ExecutionSpace space = test_space();
  constexpr std::uint32_t last_key = 700;
  std::mt19937 engine(7);
  std::vector<std::uint32_t> keys(5000);
  for (std::uint32_t& key : keys)
    key = engine() % 400 * 2;  // with empty bins, and keys past the last
  const StableSort sort{{space}, static_cast<int>(keys.size()), last_key, Schedule::gpu};
  const auto order = allocate<int>(space, "order", keys.size());
  const auto starts = allocate<int>(space, "starts", last_key + 1);
  const auto scratch = allocate<std::byte>(space, "scratch", sort.scratch_bytes());
  const auto uploaded = upload(space, "keys", keys);
  sort.run(uploaded.data(), order.data(), starts.data(), scratch.data());
  space.fence();
  const auto found_order = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), order);
  const auto found_starts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), starts);
  EXPECT_EQ(std::vector(found_order.data(), found_order.data() + sort.count),
            stable_order(sort.count, [&](int item) { return std::min(keys[item], last_key); }));
  for (std::uint32_t bin = 0; bin <= last_key; ++bin)
    ASSERT_EQ(found_starts(bin), std::ranges::count_if(keys, [&](auto key) { return key < bin; }));
}

// Tiles hold 2304 items, and a pass takes five bits.
TEST(Binning, TheTeamSortIsStable) {
  const ExecutionSpace space = test_space();
  std::mt19937 engine(6);
  for (const int count : {0, 1, 2303, 2304, 2305, 12'345}) {
    for (const int bits : {1, 5, 6, 15, 32}) {
      std::vector<std::uint32_t> keys(count);
      for (std::uint32_t& key : keys) key = engine() & 0xC0305833U & UINT32_MAX >> (32 - bits);
      const auto unsorted = upload(space, "keys", keys);
      const auto items = upload(space, "items", stable_order(count, [](int item) { return item; }));
      const auto sorted = allocate<std::uint32_t>(space, "sorted keys", count);
      const auto order = allocate<int>(space, "order", count);
      const auto scratch =
          allocate<std::byte>(space, "scratch", team_sort_scratch_bytes(count, bits));
      team_sort_pairs(space, unsorted.data(), items.data(), sorted.data(), order.data(), count,
                      bits, scratch.data());
      EXPECT_EQ(download(order.data(), count),
                stable_order(count, [&](int item) { return keys[item]; }))
          << count << " items, " << bits << " bits";
      std::ranges::sort(keys);
      EXPECT_EQ(download(reinterpret_cast<const int*>(sorted.data()), count),
                std::vector<int>(keys.begin(), keys.end()));
    }
  }
}

TEST(Binning, RefusesImpossibleSizes) {
  EXPECT_THROW(Binner().run(test_space(), nullptr, -1, 1), InputError);
  EXPECT_THROW(Binner().run(test_space(), nullptr, 0, max_bins + 1), InputError);
}

}  // namespace
}  // namespace halobench::test
