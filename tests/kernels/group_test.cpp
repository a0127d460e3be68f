#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "dice.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/platform/launch.hpp"
#include "kokkos_spy.hpp"
#include "space.hpp"
#include "spies.hpp"
#include "test_field.hpp"

namespace halobench::test {
namespace {

struct Member {
  Problem problem;
  Index3 active_nghost{};
  Index3 dst_nghost{};
  int first = 0;
  int count = 1;
};

/// In 1D to 3D, anywhere. Where there is a wall, it may cut through the boxes.
Problem random_layout(Dice& dice) {
  Problem problem;
  Domain& domain = problem.domain;
  const int dimensions = dice.one_in(2) ? 3 : dice.between(1, 2);
  Index3 size{1, 1, 1};
  for (int axis = 0; axis < dimensions; ++axis) {
    size[axis] = dice.between(1, axis == 0 ? 20 : 6);
    domain.periodic[axis] = !dice.one_in(3);
    domain.n_cell[axis] = domain.periodic[axis] ? size[axis] : dice.between(1, size[axis]);
    domain.lo[axis] = dice.between(-9, 9);
  }
  for (const Box& box : random_boxes(dice, size)) problem.boxes.push_back(box.shifted(domain.lo));
  return problem;
}

Member random_member(Dice& dice, const Problem& layout) {
  Member member{layout};
  FieldOptions& field = member.problem.field;
  for (int axis = 0; axis < layout.domain.dimensions(); ++axis) {
    field.nodal[axis] = dice.one_in(2);
    field.nghost[axis] = dice.between(0, 3);
    member.active_nghost[axis] =
        dice.one_in(2) ? field.nghost[axis] : dice.between(0, field.nghost[axis]);
    member.dst_nghost[axis] = dice.between(0, field.nghost[axis]);
  }
  field.ncomp = dice.one_in(2) ? dice.between(2, 3) : 1;
  member.first = dice.one_in(2) ? 0 : dice.between(0, field.ncomp - 1);
  member.count = dice.between(1, field.ncomp - member.first);
  return member;
}

/// Different for each field. For a sum in any order, small enough to be exact in a float.
Input input_for(HaloMethod method, std::size_t field) {
  const bool has_free_order = is_sum(method) && method != HaloMethod::sum_gather;
  return [=](Site site) {
    std::get<2>(site) += 10 * static_cast<int>(field);
    return has_free_order ? 1 + std::fmod(whole_numbers(site), 4096) : wide_range(site);
  };
}

Values expected_of(const Member& member, HaloMethod method, const Input& input) {
  const HaloOptions options{
      .method = method, .dst_nghost = member.dst_nghost, .active_nghost = member.active_nghost};
  Values values = reference(member.problem, options, input);
  for (auto& [site, value] : values) {
    const int component = std::get<2>(site) - member.first;
    if (component >= 0 && component < member.count) continue;
    value = member.problem.field.precision == Precision::float32 ? static_cast<float>(input(site))
                                                                 : input(site);
  }
  return values;
}

/// One plan serves two sets of fields, in turn. It is built from the first's shapes, or plain ones.
void expect_group_matches(const std::vector<Member>& members, const HaloOptions& options,
                          Memory first_memory, Memory second_memory, bool plans_from_fields) {
  std::array<std::vector<TestField>, 2> sets;
  std::vector<HaloField> planned;
  for (const Member& member : members) {
    Problem problem = member.problem;
    problem.memory = first_memory;
    sets[0].emplace_back(problem);
    problem.memory = second_memory;
    sets[1].emplace_back(problem);
    planned.emplace_back(plans_from_fields ? sets[0].back().get().shape() : problem.shape(),
                         member.active_nghost, member.dst_nghost);
  }
  HaloPlan plan(test_space(), planned, MPI_COMM_WORLD, options);
  std::vector<Values> expected;
  for (const int set : {0, 1, 0}) {
    std::vector<FieldPart> parts;
    for (std::size_t at = 0; at < members.size(); ++at) {
      sets[set][at].load(input_for(options.method, at));
      parts.push_back(sets[set][at].get().components(members[at].first, members[at].count));
    }
    plan.run(test_space(), parts);
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (expected.size() == at)
        expected.push_back(expected_of(members[at], options.method, input_for(options.method, at)));
      EXPECT_EQ(first_difference(sets[set][at].read(), expected[at]), "")
          << "set " << set << ", field " << at << ", method " << static_cast<int>(options.method);
    }
  }
}

TEST(Group, RandomGroupsMatchTheDefinitionBitForBit) {
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    const auto precision = static_cast<Precision>(dice.between(0, 1));
    Problem layout = random_layout(dice);
    std::vector<Member> members;
    for (int field = dice.between(1, 4); field > 0; --field) {
      if (dice.one_in(5)) layout = random_layout(dice);
      members.push_back(random_member(dice, layout));
      members.back().problem.field.precision = precision;
    }
    const auto first = static_cast<Memory>(dice.between(0, 3));
    const bool plans_from_fields = !dice.one_in(3);
    // A plan that works in place takes only shared fields.
    const auto other = static_cast<Memory>(dice.between(0, 3));
    const Memory second = first == Memory::shared && plans_from_fields ? first : other;
    const PretendNodes nodes(dice.between(1, 4));
    for (const HaloMethod method : {all_methods[dice.between(0, 1)],
                                    all_methods[dice.between(2, 4)], HaloMethod::sum_gather}) {
      const Transport transport =
          dice.one_in(3) ? Transport::automatic : static_cast<Transport>(dice.between(0, 5));
      const HaloOptions options{.method = method,
                                .max_message_bytes = dice.one_in(3) ? 600 : 1 << 30,
                                .transport = usable(transport, method),
                                .schedule = dice.one_in(2) ? native_schedule : Schedule::gpu};
      expect_group_matches(members, options, first, second, plans_from_fields);
    }
  }
}

TEST(Group, TakesOneLocalLaunchAndOneMessageAPeer) {
  const ExecutionSpace space = test_space();
  const Field ex(space, cube(16, 4, {{2, 2, 2}, 1, {false, true, true}}).shape());
  const Field bx(space, cube(16, 4, {{1, 1, 1}, 3, {true, false, false}}).shape());
  for (const auto& [method, local] : {std::pair{HaloMethod::fill, "halobench::halo::copy"},
                                      {HaloMethod::sum_gather, "halobench::halo::gather"}}) {
    HaloPlan plan(space, {ex.shape(), bx.shape()}, MPI_COMM_WORLD, {method});
    std::int64_t bytes_of_all = 0;
    for (const int components : {3, 1}) {
      plan.run(space, {ex, bx.components(0, components)});  // binds the plan to these
      const KokkosSpy spy;
      take_sends();
      plan.start(space, {ex, bx.components(0, components)});
      std::multiset<int> peers;
      std::int64_t bytes = 0;
      for (const Send& send : take_sends()) {
        peers.insert(send.peer);
        bytes += send.bytes;
      }
      for (const int peer : peers) EXPECT_EQ(peers.count(peer), 1U);
      EXPECT_EQ(std::ranges::count(KokkosSpy::labels, local), 1);
      EXPECT_LE(KokkosSpy::labels.size(), 2U);
      if (bytes_of_all > 0) {
        EXPECT_LT(bytes, bytes_of_all);
      }
      bytes_of_all = bytes;
      plan.finish(space);
      space.fence();
    }
  }
}

TEST(Group, OnePlanServesMoreFieldsThanItRemembers) {
  Problem problem = cube(6, 3, {{1, 1, 1}});
  HaloPlan plan(test_space(), {problem.shape(), problem.shape()}, MPI_COMM_WORLD);
  const Values expected = reference(problem, {}, wide_range);
  const TestField first(problem);
  problem.memory = Memory::borrowed;
  std::vector<TestField> others;
  for (int call = 0; call < 40; ++call) {
    if (call < 20) others.emplace_back(problem);
    const TestField& other = others[call % 20];
    other.load(wide_range);
    plan.run(test_space(), {first.get(), other.get()});
    EXPECT_EQ(first_difference(other.read(), expected), "");
  }
}

template <class Layout>
void expect_view_is_filled() {
  const Domain domain{{4, 3}};
  const FieldShape shape(
      std::make_shared<const halobench::Layout>(domain, split_domain(domain.n_cell, {4, 3, 1}), 1),
      0, {{1, 1, 0}});
  const Kokkos::View<float**, Layout, MemorySpace> view("view", 6, 5);
  const auto host = Kokkos::create_mirror_view(view);
  for (int j = 1; j <= 3; ++j) {
    for (int i = 1; i <= 4; ++i) host(i, j) = static_cast<float>(10 * i + j);
  }
  Kokkos::deep_copy(view, host);
  const FloatField field(shape, view);
  HaloPlan plan(test_space(), field.shape(), MPI_COMM_SELF, {HaloMethod::fill});
  plan.run(test_space(), field);
  Kokkos::deep_copy(host, view);
  EXPECT_EQ(host(0, 0), 43);
  EXPECT_EQ(host(5, 2), 12);
  EXPECT_EQ(host(2, 4), 21);
  EXPECT_THROW(FloatField(shape, Kokkos::View<float**, Layout, MemorySpace>("swapped", 5, 6)),
               InputError);
}

TEST(Group, ATwoDimensionalViewOfEitherLayoutIsAField) {
  expect_view_is_filled<Kokkos::LayoutLeft>();
  expect_view_is_filled<Kokkos::LayoutRight>();
}

}  // namespace
}  // namespace halobench::test
