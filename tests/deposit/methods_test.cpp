#include "methods.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <random>

#include "precise.hpp"

namespace halobench::test {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double epsilon = 0x1p-53;

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  double between(double lo, double hi) {
    return lo + (hi - lo) * static_cast<double>(engine_() >> 11) * epsilon;
  }
  int below(int end) { return static_cast<int>(engine_() % end); }
  void shuffle(std::vector<Particle>& particles) { std::ranges::shuffle(particles, engine_); }

 private:
  std::mt19937_64 engine_;
};

Scene empty_scene(const Slice& slice, Dice& dice) {
  Scene scene{slice, {}};
  scene.fields.resize(4 * slice.plane_size());
  for (double& value : scene.fields) value = dice.between(-1, 1);
  return scene;
}

Scene unit_cells(int nx, int ny) {
  Dice dice(0);
  return empty_scene({{nx, ny}, {0, 0}, {1.0 * nx, 1.0 * ny}, 3}, dice);
}

/// Runs of particles in rows, in clumps and all over, with weights of both signs over 16 decades.
Scene random_scene(int seed) {
  Dice dice(seed);
  const int nx = 1 + dice.below(seed % 2 == 0 ? 280 : 40);
  const int ny = 1 + dice.below(70);
  Scene scene = empty_scene({{nx, ny}, {-0.3, 7}, {1.1, 7 + ny * 0.37}, 3}, dice);
  const auto& [lo, hi] = std::pair(scene.slice.lo, scene.slice.hi);
  for (int run = dice.below(8); run >= 0; --run) {
    const double step = std::array{0.0, 0.13, 1.0}[dice.below(3)] / nx;
    const double scatter = std::array{0.0, 0.02, 0.3, 1.0}[dice.below(4)];
    const double x = dice.between(0, 1);
    const double y = dice.between(0, 1);
    for (int count = dice.below(700); count > 0; --count) {
      const double across = std::fmod(x + step * count + dice.between(0, scatter), 1);
      const double up = std::fmod(y + dice.between(0, scatter), 1);
      scene.particles.push_back(
          {lo[0] + across * (hi[0] - lo[0]),
           lo[1] + up * (hi[1] - lo[1]),
           dice.between(-1, 1) * std::pow(10, dice.between(-8, 8)),
           {dice.between(-0.3, 0.3), dice.between(-0.3, 0.3), dice.between(0.8, 1.2)}});
    }
  }
  return scene;
}

/// Floating-point sums may lose a rounding for each term. Exact ones lose none.
testing::AssertionResult is_accurate(const Method& method, const std::vector<double>& outputs,
                                     const std::vector<PreciseSum>& precise) {
  for (std::size_t at = 0; at < precise.size(); ++at) {
    const PreciseSum& sum = precise[at];
    const long double bound = (24 + (method.is_exact ? 0 : sum.terms)) * epsilon * sum.magnitude;
    if (!(std::abs(outputs[at] - sum.value()) <= bound)) {
      return testing::AssertionFailure()
             << method.name << ", order " << method.order << ": value " << at << " is "
             << outputs[at] << ", off by " << outputs[at] - sum.value() << " > " << bound;
    }
  }
  return testing::AssertionSuccess();
}

bool have_same_bits(const std::vector<double>& a, const std::vector<double>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

/// `sound` is `scene` less the particles that must not deposit.
void expect_all_deposit(const Scene& scene, const Scene& sound, std::int64_t rejected) {
  std::map<Kernel, std::vector<PreciseSum>> precise;
  for (const Method& method : methods()) {
    if (!precise.contains(method.kernel))
      precise[method.kernel] = precise_deposit(sound, method.kernel, method.order);
    const Deposited result = method.deposit(scene);
    EXPECT_TRUE(is_accurate(method, result.outputs, precise[method.kernel]));
    EXPECT_EQ(result.counts, DepositCounts{rejected}) << method.name;
  }
}

TEST(Deposit, MatchesAPreciseSumOnRandomScenes) {
  for (int seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const Scene scene = random_scene(seed);
    expect_all_deposit(scene, scene, 0);
  }
}

// Too few for a tile's window, and in no order, or in rows.
TEST(Deposit, MatchesAPreciseSumOnSparseScenes) {
  Scene scene = unit_cells(300, 100);
  Dice dice(1);
  for (const int count : {33, 200, 600}) {
    while (std::ssize(scene.particles) < count) {
      scene.particles.push_back({dice.between(0, 300), dice.between(0, 100), dice.between(-1, 1)});
    }
    expect_all_deposit(scene, scene, 0);
    std::ranges::sort(scene.particles, {}, &Particle::y);
    expect_all_deposit(scene, scene, 0);
  }
}

TEST(Deposit, TakesNoParticleOneParticleAndAllInOneCell) {
  Scene scene = unit_cells(9, 5);
  for (const int count : {0, 1, 70'000}) {
    scene.particles.assign(count, {4.5, 0.9, 1 - epsilon});  // the largest that its scale admits
    expect_all_deposit(scene, scene, 0);
  }
}

TEST(Deposit, AddsToWhatTheOutputsHeld) {
  Scene scene = unit_cells(4, 4);
  scene.particles = {{1.25, 2.5, 3}};
  for (const Method& method : methods()) {
    scene.initial_output = 0;
    std::vector<double> expected = method.deposit(scene).outputs;
    for (double& value : expected) value += 64;
    scene.initial_output = 64;
    const std::vector<double> outputs = method.deposit(scene).outputs;
    for (std::size_t at = 0; at < expected.size(); ++at)
      ASSERT_NEAR(outputs[at], expected[at], 1e-13) << method.name;
  }
}

// BLAST-WarpX/warpx#4185: a stencil left its guard cells.
TEST(Deposit, CountsBadParticlesAndSpoilsNoCell) {
  const std::vector<Particle> bad{{-4, 8, 1},           {0.5, 1e300, 1},           {nan, 8, 1},
                                  {0.5, nan, 1},        {-infinity, 8, 1},         {0.5, 7.1, nan},
                                  {0.5, 7.1, infinity}, {0.5, 7.1, 1, {nan, 0, 1}}};
  const std::vector<Particle> dead{{nan, nan, 0}, {0.5, 7.1, 0, {nan, nan, 0}}, {-4, 8, 0}};
  for (int seed = 0; seed < 4; ++seed) {
    const Scene sound = random_scene(seed);
    Scene scene = sound;
    Dice dice(seed);
    for (int round = 0; round < 5; ++round) {
      for (const auto& list : {bad, dead}) {
        for (const Particle& particle : list) {
          scene.particles.insert(
              scene.particles.begin() + dice.below(static_cast<int>(scene.particles.size()) + 1),
              particle);
        }
      }
    }
    expect_all_deposit(scene, sound, 5 * std::ssize(bad));
    for (const Method& method : methods()) {
      EXPECT_TRUE(!method.is_exact ||
                  have_same_bits(method.deposit(scene).outputs, method.deposit(sound).outputs))
          << method.name;
    }
  }
}

// AMReX-Codes/amrex#5705: rounding sent particles at the domain's edges to bins out of bounds.
TEST(Deposit, KeepsToTheHalfOpenDomain) {
  Dice dice(0);
  for (const int cells : {1, 3, 49, 128}) {
    Scene sound = empty_scene({{cells, cells}, {0, 0}, {1, 1}, 3}, dice);
    const double last = std::nextafter(1.0, 0.0);
    sound.particles = {{0, 0, 1}, {last, 0, 2}, {0, last, 4}, {last, last, 8}};
    Scene scene = sound;
    scene.particles.insert(scene.particles.end(),
                           {{-1e-20, 0.5, 1}, {0.5, -1e-20, 1}, {1, 0.5, 1}, {0.5, 1, 1}});
    expect_all_deposit(scene, sound, 4);
  }
}

TEST(Deposit, KeepsAPositionThatRoundsToTheEndInTheLastCell) {
  Dice dice(0);
  Scene scene = empty_scene({{128, 1}, {-1, 0}, {1, 1}, 3}, dice);
  scene.particles.assign(40, {std::nextafter(1.0, 0.0), 0.5, 1});
  for (const Method& method : methods()) {
    if (method.kernel != Kernel::users) continue;
    EXPECT_EQ(method.deposit(scene).outputs[3 + 127 + 3 * scene.slice.stored(0)], 40)
        << method.name;
  }
}

TEST(Deposit, RetiresPlasmaThatBreaksTheApproximation) {
  Scene sound = unit_cells(6, 6);
  sound.particles.assign(100, {2.2, 3.3, 1});
  Scene scene = sound;
  scene.particles.insert(scene.particles.begin() + 10, {2.2, 3.3, 1, {9, 0, 1}});
  scene.particles.push_back({2.2, 3.3, 1, {0, 0, -1}});
  std::vector<double> weights(102, 1);
  weights[10] = weights[101] = 0;
  for (const Method& method : methods()) {
    if (method.kernel != Kernel::current) continue;
    const Deposited result = method.deposit(scene);
    EXPECT_EQ(result.counts, (DepositCounts{0, 2})) << method.name;
    EXPECT_EQ(result.weights, weights) << method.name;
    EXPECT_TRUE(
        is_accurate(method, result.outputs, precise_deposit(sound, method.kernel, method.order)));
  }
}

TEST(Reproducible, HasTheSameBitsForEveryOrderAndSchedule) {
  for (int seed = 20; seed < 28; ++seed) {
    Scene scene = random_scene(seed);
    scene.initial_output = -0.0;
    Dice dice(seed);
    std::map<Kernel, std::vector<double>> first;
    for (int round = 0; round < 3; ++round) {
      for (const Method& method : methods()) {
        if (!method.is_exact) continue;
        const std::vector<double> outputs = method.deposit(scene).outputs;
        EXPECT_TRUE(have_same_bits(first.emplace(method.kernel, outputs).first->second, outputs))
            << method.name << ", seed " << seed;
      }
      dice.shuffle(scene.particles);
      if (round == 1) std::ranges::sort(scene.particles, {}, &Particle::x);
    }
  }
}

// On a CPU's schedule, most of these particles pass the grid of sums by.
TEST(Reproducible, HasTheSameBitsForIsolatedParticles) {
  for (const double magnitude : {1e-300, 1.0, 1e290}) {
    Scene scene = unit_cells(190, 130);
    scene.initial_output = -0.0;
    Dice dice(3);
    for (int made = 0; made < 100; ++made) {
      const double weight = made % 25 == 0 ? 0 : dice.between(-1, 1) * std::pow(1e-4, made % 5);
      scene.particles.push_back({dice.between(-1, 190),
                                 dice.between(0, 130),
                                 weight * magnitude,
                                 {dice.between(-0.3, 0.3), 0, dice.between(0.8, 1.2)}});
    }
    std::map<Kernel, Deposited> first;
    for (const Method& method : methods()) {
      if (!method.is_exact) continue;
      const Deposited result = method.deposit(scene);
      const Deposited& expected = first.emplace(method.kernel, result).first->second;
      EXPECT_TRUE(have_same_bits(result.outputs, expected.outputs)) << method.name;
      EXPECT_EQ(result.counts, expected.counts) << method.name;
    }
  }
}

TEST(Reproducible, BoundsEachCellsErrorByItsOwnTerms) {
  for (const double brightness : {1e-200, 1.0, 1e16, 1e40, 1e300}) {
    Scene scene = unit_cells(40, 8);
    Dice dice(2);
    for (int made = 0; made < 1500; ++made) {
      const int column = dice.below(4);  // each is 25 decades fainter than the last
      scene.particles.push_back({10 * column + dice.between(0, 2), dice.between(0, 8),
                                 dice.between(-1, 1) * std::pow(1e-25, column)});
    }
    scene.particles.push_back({36.4, 4.7, brightness});
    expect_all_deposit(scene, scene, 0);
  }
}

TEST(Reproducible, KeepsTheFaintCornersOfAShape) {
  Scene scene = unit_cells(24, 8);
  scene.particles = {{3 + 1e-12, 3 - 1e-13, 1}, {11.5 + 1e-12, 3.5 - 1e-13, 1}, {19, 3.5, 1}};
  expect_all_deposit(scene, scene, 0);
}

TEST(Reproducible, CancelsExactlyAndOverflowsOnlyToInfinity) {
  constexpr double huge = std::numeric_limits<double>::max();
  constexpr double tiny = std::numeric_limits<double>::denorm_min();
  const std::vector<std::pair<std::vector<double>, double>> sums{{{1e16, 1, -1e16, 1}, 2},
                                                                 {{1e200, 3e-200, -1e200}, 3e-200},
                                                                 {{huge, huge, -huge}, huge},
                                                                 {{huge, huge}, infinity},
                                                                 {{tiny, tiny, tiny}, 3 * tiny}};
  for (const auto& [weights, total] : sums) {
    Scene scene = unit_cells(1, 1);
    for (const double weight : weights) scene.particles.push_back({0.5, 0.5, weight});
    for (const Method& method : methods()) {
      if (!method.is_exact || method.kernel != Kernel::users) continue;
      EXPECT_EQ(method.deposit(scene).outputs[3 + 3 * 7], total) << method.name;
    }
  }
}

}  // namespace
}  // namespace halobench::test
