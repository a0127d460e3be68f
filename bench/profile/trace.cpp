#include "profile/trace.hpp"

#include <fmt/format.h>

namespace halobench::bench {
namespace {

/// The most events of all ranks together. They take about 200 MB, which a browser can still open.
constexpr std::size_t max_events = 2'000'000;

}  // namespace

Trace::Trace(const Ranks& ranks) : ranks_(ranks), room_(max_events / ranks.size()) {
  ranks.barrier();
  origin_ = Profiler::Clock::now();
}

void Trace::add(const Profiler& profiler) {
  for (const auto& [name, thread, start, seconds] : profiler.events()) {
    fmt::format_to(std::back_inserter(events_),
                   R"(,{}{{"name":{},"ph":"X","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})", '\n',
                   one_line(*name), ranks_.rank(), thread, 1e6 * start, 1e6 * seconds);
  }
  room_ -= profiler.events().size();
}

std::string Trace::text() const {
  const std::string name =
      fmt::format("rank {}{}", ranks_.rank(), room_ == 0 ? " (cut short)" : "");
  const Json track{
      {"name", "process_name"}, {"ph", "M"}, {"pid", ranks_.rank()}, {"args", {{"name", name}}}};
  std::string all;
  ranks_.visit_on_root(track.dump() + events_, [&](const std::string& events) {
    all += (all.empty() ? "{\"traceEvents\": [\n" : ",\n") + events;
  });
  return all + "\n]}\n";
}

}  // namespace halobench::bench
