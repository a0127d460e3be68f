#include "run/gauges.hpp"

#include "core/statistics.hpp"
#include "run/machine_kernels.hpp"
#include "run/timing.hpp"

namespace halobench::bench {
namespace {

double median_seconds(Timed& gauge, const Ranks& ranks) {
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
void read_gauges(const Ranks& ranks, Json& readings) {
  readings["arithmetic"].push_back(median_seconds(*make_arithmetic(), ranks));
  readings["handover"].push_back(median_seconds(*make_handover(1 << 18), ranks));
  readings["copy"].push_back(median_seconds(*make_copy(16 << 20), ranks));
}

}  // namespace

Json between_gauges(const Ranks& ranks, const std::function<void()>& work) {
  Json readings = Json::object();
  read_gauges(ranks, readings);
  work();
  read_gauges(ranks, readings);
  return readings;
}

}  // namespace halobench::bench
