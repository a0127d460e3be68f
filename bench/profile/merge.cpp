#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>

#include "profile/profiler.hpp"

namespace halobench::bench {
namespace {

/// One time on each rank.
using ByRank = std::vector<double>;

Profile::OverRanks describe(const ByRank& seconds) {
  const auto [least, most] = std::ranges::minmax(seconds);
  return {least, std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(seconds.size()),
          most};
}

struct Region {
  std::int64_t calls = 0;
  ByRank exclusive;
  ByRank inclusive;
};

/// The regions that the table by `measure` has no room for, added up on each rank.
std::optional<Profile::OverRanks> sum_of_others(const Profile& profile, Profile::Measure measure,
                                                const std::map<std::string, Region>& regions,
                                                int ranks) {
  if (profile.regions.size() <= Profile::max_rows) return std::nullopt;
  ByRank sums(ranks);
  const std::vector<Profile::Region> sorted = profile.largest_first(measure);
  // Inclusive times nest, so they cannot be added.
  for (const Profile::Region& other : std::span(sorted).subspan(Profile::max_rows))
    std::ranges::transform(sums, regions.at(other.name).exclusive, sums.begin(), std::plus{});
  return describe(sums);
}

}  // namespace

Profile merge_profiles(Profiler& profiler, const Ranks& ranks) {
  double seconds = 0;
  std::map<std::string, Region> regions;
  std::map<std::pair<std::string, std::string>, std::array<std::int64_t, 4>> memories;
  int rank = 0;
  ranks.visit_on_root(one_line(profiler.totals()), [&](const std::string& text) {
    const Json totals = Json::parse(text);
    seconds = std::max(seconds, totals["seconds"].get<double>());
    for (const Json& row : totals["regions"]) {
      Region& region = regions[row[0]];
      region.calls = std::max(region.calls, row[1].get<std::int64_t>());
      region.exclusive.resize(ranks.size());
      region.inclusive.resize(ranks.size());
      region.exclusive[rank] = row[2];
      region.inclusive[rank] = row[3];
    }
    ++rank;
    for (const Json& row : totals["memory"]) {
      auto& most = memories[{row[0], row[1]}];
      for (std::size_t at = 0; at < most.size(); ++at) {
        most[at] = std::max(most[at], row[at + 2].get<std::int64_t>());
      }
    }
  });

  Profile profile{seconds, {}, {}};
  for (const auto& [name, region] : regions) {
    profile.regions.push_back(
        {name, region.calls, describe(region.exclusive), describe(region.inclusive)});
  }
  profile.others_by_exclusive =
      sum_of_others(profile, &Profile::Region::exclusive, regions, ranks.size());
  profile.others_by_inclusive =
      sum_of_others(profile, &Profile::Region::inclusive, regions, ranks.size());
  for (const auto& [place, most] : memories)
    profile.memory.push_back({place.first, place.second, most[0], most[1], most[2], most[3]});
  return profile;
}

}  // namespace halobench::bench
