#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/json.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "launch/scheduler.hpp"

namespace halobench::bench {

std::int64_t parse_job_seconds(const std::string& time) {
  const std::regex no_limit("UNLIMITED|INFINITE|-1", std::regex::icase);
  if (std::regex_match(require_text(time, "--time"), no_limit)) return unlimited_seconds;
  std::smatch parts;
  if (!std::regex_match(time, parts,
                        std::regex(R"((?:(\d{1,9})-)?(\d{1,9})(?::(\d{1,9}))?(?::(\d{1,9}))?)"))) {
    throw InputError("--time: " + quote(time) +
                     " will not do; write minutes, or as in 1:30:00, or UNLIMITED");
  }
  const auto number = [&](int part) { return parts[part].matched ? std::stoll(parts[part]) : 0; };
  const bool starts_with_hours = parts[1].matched || parts[4].matched;
  const std::int64_t seconds =
      starts_with_hours ? ((number(1) * 24 + number(2)) * 60 + number(3)) * 60 + number(4)
                        : number(2) * 60 + number(3);
  return seconds == 0 ? unlimited_seconds : seconds;
}

std::int64_t job_seconds(const Site& site, const Words& queues, int ranks,
                         const std::optional<std::string>& given, std::int64_t wanted) {
  std::int64_t seconds = given ? parse_job_seconds(*given) : wanted;
  const int nodes = site.nodes_for(ranks);
  for (const std::string& name : queues) {
    if (std::ranges::count(site.queues, name, &Queue::name) == 0) continue;
    const auto queue = std::ranges::find_if(
        site.queues, [&](const Queue& one) { return one.name == name && one.takes(nodes); });
    if (queue == site.queues.end()) {
      throw InputError(
          fmt::format("{}: at {} it takes no job of {}; name another queue, or other --ranks", name,
                      site.title, format_count(nodes, "node")));
    }
    const std::int64_t allowed = std::clamp(seconds, std::int64_t{60} * queue->min_minutes,
                                            std::int64_t{60} * queue->max_minutes);
    if (given && allowed != seconds) {
      throw InputError(
          fmt::format("--time: {} at {} takes jobs of {} to {} minutes; change it, or leave it out",
                      name, site.title, queue->min_minutes, queue->max_minutes));
    }
    seconds = allowed;
  }
  return seconds;
}

}  // namespace halobench::bench
