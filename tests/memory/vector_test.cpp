#include "halobench/memory/vector.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "../kernels/space.hpp"
#include "halobench/input_error.hpp"

namespace halobench::test {
namespace {

/// Notes what vectors ask for, and gives pinned memory for managed, so that it runs in any build.
class SpyHeap final : public Heap {
 public:
  SpyHeap() : Heap(test_space()) {}

  std::byte* allocate(Place place, std::int64_t bytes) override {
    ++allocated[place];
    return Heap::allocate(stand_in(place), bytes);
  }
  void free(Place place, std::byte* data, std::int64_t bytes) override {
    Heap::free(stand_in(place), data, bytes);
  }
  void advise_host(const std::byte* /*managed*/, std::int64_t bytes) override {
    hints += "advise " + std::to_string(bytes) + ';';
  }
  void prefetch(const std::byte* /*managed*/, std::int64_t bytes, Side to) override {
    hints += std::to_string(bytes) + (to == Side::host ? " to host;" : " to device;");
  }

  /// Since it was last asked.
  std::int64_t newly_copied() {
    return traffic().bytes_copied - std::exchange(copied_, traffic().bytes_copied);
  }

  std::map<Place, int> allocated;
  std::string hints;

 private:
  static Place stand_in(Place place) { return place == Place::managed ? Place::pinned : place; }

  std::int64_t copied_ = 0;
};

const std::vector<VectorDesign> all_designs{
    designs::mirrored,        designs::managed,        designs::managed_mirrored,
    designs::managed_advised, designs::managed_custom, designs::pinned,
    designs::pooled};

struct Triple {
  int* values;
  int first;

  KOKKOS_FUNCTION void operator()(int at) const {
    values[first + at] = values[first + at] % 1000 * 3 + 1;
  }
};

struct Number {
  int* values;
  int from;

  KOKKOS_FUNCTION void operator()(int at) const { values[at] = from + at; }
};

struct Weigh {
  const int* values;
  int first;

  KOKKOS_FUNCTION void operator()(int at, std::int64_t& sum) const {
    sum += std::int64_t{values[first + at]} * (at + 1);
  }
};

Step step_on(Side side) {
  return {test_space(), side == Side::host ? Runner::serial : Runner::device};
}

void number(Vector<int>& vector, Side side, int from = 0) {
  step_on(side).for_each("number", static_cast<int>(vector.size()),
                         Number{vector.replace(side), from});
}

/// Does the same random things to a Vector and a std::vector.
class Twins {
 public:
  Twins(VectorSpace& space, int seed)
      : engine_(seed), model_(below(300)), vector_(space, std::ssize(model_)) {
    renumber(Side::device);
  }

  /// Whether they still agree.
  bool step() {
    const Side side = below(2) == 0 ? Side::host : Side::device;
    const int first = below(size() + 1);
    const int count = below(size() - first + 1);
    const Interval part{first, first + count};
    switch (below(12)) {
      case 0:
        renumber(side);
        return true;
      case 1:
        model_.resize(first);
        vector_.shrink(first);
        return true;
      case 2:
        vector_.reserve(below(600));
        return true;
      case 3:
      case 4:
        for (int left = below(150); left > 0; --left) vector_.push_back(model_.emplace_back(left));
        return true;
      case 5:
        edit_some();
        return true;
      case 6:
      case 7:
        step_on(side).for_each("triple", count, Triple{vector_.update(side, part), first});
        step_on(Side::host).for_each("triple", count, Triple{model_.data(), first});
        return true;
      default:
        return vector_.size() == size() &&
               step_on(side).sum<std::int64_t>("weigh", count,
                                               Weigh{vector_.read(side, part), first}) ==
                   step_on(Side::host)
                       .sum<std::int64_t>("weigh", count, Weigh{model_.data(), first});
    }
  }

 private:
  int below(int end) { return static_cast<int>(engine_() % end); }
  [[nodiscard]] int size() const { return static_cast<int>(model_.size()); }

  void renumber(Side side) {
    const int from = below(100);
    std::iota(model_.begin(), model_.end(), from);
    number(vector_, side, from);
  }

  void edit_some() {
    std::vector<int> indices;
    for (int index = below(50); index < size(); index += 1 + below(90)) {
      indices.push_back(index);
      model_[index] += index;
    }
    vector_.edit(indices, [](int index, int& value) { value += index; });
  }

  std::mt19937 engine_;
  std::vector<int> model_;
  Vector<int> vector_;
};

TEST(Vectors, EveryDesignActsAsAPlainVector) {
  for (std::size_t design = 0; design < all_designs.size(); ++design) {
    SpyHeap heap;
    VectorSpace space(heap, all_designs[design]);
    for (int seed = 0; seed < 100; ++seed) {
      Twins twins(space, seed);
      for (int step = 0; step < 60; ++step)
        ASSERT_TRUE(twins.step()) << "design " << design << ", seed " << seed << ", step " << step;
    }
    EXPECT_EQ(heap.allocated.contains(Place::managed), all_designs[design].is_managed());
  }
}

TEST(Vectors, MirroredCopiesAllAndPooledOnlyWhatChanged) {
  for (const bool is_pooled : {false, true}) {
    SpyHeap heap;
    VectorSpace space(heap, is_pooled ? designs::pooled : designs::mirrored);
    Vector<int> vector(space, 1000);
    number(vector, Side::device);
    EXPECT_EQ(heap.newly_copied(), 0);
    EXPECT_EQ(vector.get(999), 999);
    EXPECT_EQ(heap.newly_copied(), is_pooled ? 4 : 4000);
    vector.read(Side::host);
    EXPECT_EQ(heap.newly_copied(), is_pooled ? 3996 : 0);

    vector.update(Side::host, {10, 20});
    vector.update(Side::device);
    EXPECT_EQ(heap.newly_copied(), is_pooled ? 40 : 4000);
    vector.edit(std::vector{1, 998}, [](int /*index*/, int& value) { ++value; });
    vector.read(Side::device);
    EXPECT_EQ(heap.newly_copied(), is_pooled ? 2 * 16 : 2 * 4000);  // values and indices, each way
  }
}

TEST(Vectors, OnlyTheDesignsThatSaySoFillAdviseOrPrefetch) {
  const std::vector<std::string> expected{
      "", "", "", "advise 400;", "400 to device;400 to host;65536 to device;65536 to host;",
      "", ""};
  for (std::size_t design = 0; design < all_designs.size(); ++design) {
    SpyHeap heap;
    VectorSpace space(heap, all_designs[design]);
    for (const int size : {0, 100, 65'537}) {
      Vector<int> vector(space, size);
      if (design < 4 && size > 0) {
        EXPECT_EQ(vector.get(size - 1), 0);
      }
      for (const Side side : {Side::device, Side::device, Side::host, Side::host})
        number(vector, side, 1);
    }
    EXPECT_EQ(heap.hints, expected[design]) << design;
  }
}

TEST(Vectors, WorkIsPlacedByItsSize) {
  SpyHeap heap;
  const VectorSpace custom(heap, designs::managed_custom);
  EXPECT_EQ(custom.step_for(4096).runner, Runner::serial);
  EXPECT_EQ(custom.step_for(4097).runner, Runner::host_threads);
  EXPECT_EQ(custom.step_for(65'536).runner, Runner::host_threads);
  EXPECT_EQ(custom.step_for(65'537).runner, Runner::device);
  EXPECT_EQ(VectorSpace(heap, designs::managed).step_for(1).runner, Runner::device);

  VectorDesign design = designs::pooled;
  design.crossovers = Crossovers{10, 10};
  VectorSpace pooled(heap, design);
  Vector<int> input(pooled, 1000);
  number(input, Side::host);
  EXPECT_EQ(pooled.step_for(10, input).runner, Runner::serial);
  number(input, Side::device);
  EXPECT_EQ(pooled.step_for(10, input).runner, Runner::device);
}

TEST(Vectors, AppendsDoubleAndShrinkingBelowHalfReallocates) {
  SpyHeap heap;
  VectorSpace space(heap, designs::managed_custom);
  Vector<int> vector(space);
  for (int value = 0; value < 512; ++value) vector.push_back(value);
  EXPECT_EQ(heap.allocated[Place::managed], 3);
  vector.shrink(256);
  EXPECT_EQ(heap.allocated[Place::managed], 3);
  vector.shrink(127);
  EXPECT_EQ(heap.allocated[Place::managed], 4);
}

TEST(Vectors, RefuseImpossibleArguments) {
  SpyHeap heap;
  EXPECT_THROW(VectorSpace(heap, VectorDesign{}), InputError);
  VectorSpace space(heap, designs::pooled);
  EXPECT_THROW(Vector<int>(space, -1), InputError);
  Vector<int> vector(space, 4);
  EXPECT_THROW(vector.get(4), InputError);
  EXPECT_THROW(vector.shrink(5), InputError);
  for (const std::vector<int>& indices : {std::vector{2, 2}, {-1}, {4}}) {
    EXPECT_THROW(vector.edit(indices, [](int /*index*/, int& /*value*/) {}), InputError);
  }
}

}  // namespace
}  // namespace halobench::test
