#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "profile/profiler.hpp"

namespace halobench::bench {
namespace {

/// The least, mean and most of one time over the ranks. A rank without that region counts as zero.
class Spread {
 public:
  void add(double seconds) {
    least_ = std::min(least_, seconds);
    most_ = std::max(most_, seconds);
    sum_ += seconds;
    ++given_;
  }
  [[nodiscard]] Profile::OverRanks describe(int ranks) const {
    return {given_ < ranks ? 0 : least_, sum_ / ranks, most_};
  }

 private:
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = 0;
  double sum_ = 0;
  int given_ = 0;
};

struct Region {
  std::int64_t calls = 0;
  Spread exclusive;
  Spread inclusive;
};

}  // namespace

Profile merge_profiles(Profiler& profiler, const Ranks& ranks) {
  double seconds = 0;
  std::map<std::string, Region> regions;
  std::map<std::pair<std::string, std::string>, std::array<std::int64_t, 4>> memories;
  ranks.visit_on_root(one_line(profiler.totals()), [&](const std::string& text) {
    const Json totals = Json::parse(text);
    seconds = std::max(seconds, totals["seconds"].get<double>());
    for (const Json& row : totals["regions"]) {
      Region& region = regions[row[0]];
      region.calls = std::max(region.calls, row[1].get<std::int64_t>());
      region.exclusive.add(row[2]);
      region.inclusive.add(row[3]);
    }
    for (const Json& row : totals["memory"]) {
      auto& most = memories[{row[0], row[1]}];
      for (std::size_t at = 0; at < most.size(); ++at) {
        most[at] = std::max(most[at], row[at + 2].get<std::int64_t>());
      }
    }
  });

  Profile profile{seconds, {}, {}};
  for (const auto& [name, region] : regions) {
    profile.regions.push_back({name, region.calls, region.exclusive.describe(ranks.size()),
                               region.inclusive.describe(ranks.size())});
  }
  for (const auto& [place, most] : memories)
    profile.memory.push_back({place.first, place.second, most[0], most[1], most[2], most[3]});
  return profile;
}

}  // namespace halobench::bench
