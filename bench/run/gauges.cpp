#include "run/gauges.hpp"

#include "core/statistics.hpp"
#include "run/machine_kernels.hpp"
#include "run/timing.hpp"

namespace halobench::bench {
namespace {

double median_seconds(const Timed& gauge, const Ranks& ranks) {
  std::vector<double> samples(9);
  for (double& sample : samples) {
    sample = time_once(ranks, [&] {
      gauge.call();
      gauge.fence();
    });
  }
  return summarize(samples).median;
}

// Stored results are compared by these names: a changed kernel needs a new one.
void read_gauges(const Ranks& ranks, int turn, Gauges& readings) {
  readings.arithmetic.at(turn) = median_seconds(make_arithmetic(), ranks);
  readings.handover.at(turn) = median_seconds(make_handover(1 << 18), ranks);
  readings.copy.at(turn) = median_seconds(make_copy(16 << 20), ranks);
}

}  // namespace

Gauges between_gauges(const Ranks& ranks, const std::function<void()>& work) {
  Gauges readings;
  read_gauges(ranks, 0, readings);
  work();
  read_gauges(ranks, 1, readings);
  return readings;
}

}  // namespace halobench::bench
