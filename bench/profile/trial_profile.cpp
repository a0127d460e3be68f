#include "profile/trial_profile.hpp"

#include <algorithm>

#include "profile/events.hpp"
#include "profile/profiler.hpp"

namespace halobench::bench {

Profile profile_trial(const std::string& id, const std::function<Trial()>& set_up,
                      std::int64_t calls, const Ranks& ranks, Trace* trace) {
  Profiler profiler(trace == nullptr ? 0 : trace->room(),
                    trace == nullptr ? Profiler::Clock::now() : trace->origin());
  {
    const Listener listener(profiler);
    Trial trial;
    in_region("set_up", [&] { trial = set_up(); });
    profiler.set_paused(true);
    in_region("warm_up", [&] {
      trial.check();
      calls = std::min(calls, trial.work.reset());
      ranks.barrier();
    });
    profiler.set_paused(false);
    for (; calls > 0; --calls) {
      in_region(id, [&] {
        trial.work.call();
        trial.work.fence();
      });
    }
    in_region("tear_down", [&] { trial = {}; });
  }
  if (trace != nullptr) trace->add(profiler);
  return merge_profiles(profiler, ranks);
}

}  // namespace halobench::bench
