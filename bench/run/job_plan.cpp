#include "run/job_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "config/selection.hpp"
#include "config/settings.hpp"
#include "core/files.hpp"
#include "run/build_info.hpp"
#include "run/context.hpp"
#include "run/record.hpp"
#include "suites/halo/amrex_peer.hpp"

namespace halobench::bench {

JobPlan::JobPlan(const RunOptions& options, const Ranks& world, std::set<int> rank_counts)
    : options_(options),
      is_root_(world.is_root()),
      files_(world),
      rank_counts_(std::move(rank_counts)) {
  std::vector<Override> overrides;
  overrides.reserve(options.set.size() + options.axes.size());
  for (const std::string& argument : options.set) overrides.push_back(Override::parse(argument));
  for (const std::string& argument : options.axes)
    overrides.push_back(Override::parse(argument, true));
  const ConfigSource source = files_.find(options.config, shipped_configs(), "config");
  Config config = parse_config(source, overrides, files_.reader());
  config_name_ = source.name;
  config_ = std::move(config.document);
  const auto chosen = select_cases(std::move(config.cases), options.only, options.skip);
  if (rank_counts_.empty()) rank_counts_ = named_rank_counts(chosen);
  cases_ = assign_ranks(chosen, rank_counts_);

  // Also the cases for other rank counts: a mistake should show before they are queued.
  for (Case& one : cases_) {
    with_workload(one, [&](Workload& workload) {
      one.suite->least_bytes(workload);
      find_settings(one, workload);
    });
  }
  if (!options.axes.empty()) drop_duplicates(cases_);

  RunOptions unnamed = options;
  unnamed.config.clear();
  std::set<std::string> named_files;
  for (const Case& one : chosen) {
    for (const std::string& path : one.paths()) named_files.insert(path);
  }
  std::string identity = config_.dump() + shell_line(unnamed.arguments());
  input_paths_.assign(named_files.begin(), named_files.end());
  input_paths_.push_back(source.name);
  for (const std::string& path : named_files) identity += files_.read(path);
  id_ = digest_of_bytes(identity);
}

std::vector<Case> JobPlan::cases_for(int ranks) const {
  std::vector<Case> cases;
  std::ranges::copy_if(cases_, std::back_inserter(cases),
                       [&](const Case& one) { return one.ranks == ranks; });
  if (!cases.empty()) return cases;
  const std::set<int> named = named_rank_counts(cases_);
  throw InputError(fmt::format("{}: ranks: no case is meant for {}; use {}, as in: {}",
                               config_name_, ranks, fmt::join(named, " or "),
                               options_.command(*named.begin())));
}

Result JobPlan::start_result(int ranks) const {
  const BuildInfo build = build_info();
  Result result{.is_complete = false,
                .context = {.version = build.version,
                            .commit = build.commit,
                            .compiler = build.compiler,
                            .build_type = build.type,
                            .peer = amrex_version(),
                            .build_id = is_root_ ? build_id() : "",
                            .job_id = id_,
                            .ranks = ranks,
                            .command = options_.command(ranks),
                            .is_check_only = !is_timed(),
                            .overrides = options_.set,
                            .axes = options_.axes,
                            .config = StoredConfig(config_)}};
  for (const Case& one : cases_) {
    if (!result.kinds.contains(one.suite->kind))
      result.kinds[one.suite->kind] = describe_kind(*one.suite);
    if (one.required_ranks().value_or(ranks) != ranks)
      result.not_run.push_back({identify(one), options_.command(one.ranks)});
  }
  return result;
}

}  // namespace halobench::bench
