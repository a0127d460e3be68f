#include "run/job_plan.hpp"

#include "config/selection.hpp"

namespace halobench::bench {

JobPlan::JobPlan(const RunOptions& options, const Ranks& world)
    : files_(world), ranks_(world.size()) {
  std::vector<Override> overrides;
  overrides.reserve(options.set.size());
  for (const std::string& argument : options.set) overrides.push_back(Override::parse(argument));
  const ConfigSource source = files_.find_config(options.config);
  Config config = parse_config(source, overrides);
  config_name_ = source.name;
  config_ = std::move(config.document);
  cases_ = select_cases(std::move(config.cases), options.only, options.skip);
  // Also the cases for other rank counts: a mistake should show before they are queued.
  for (const Case& one : cases_) with_workload(one, [](const Workload&) {});
}

}  // namespace halobench::bench
