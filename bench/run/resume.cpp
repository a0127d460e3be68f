#include "run/resume.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "results/result_file.hpp"
#include "run/context.hpp"
#include "suites/halo/amrex_peer.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

void require_same_job(const Result& result, const fs::path& path, const JobPlan& plan) {
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format("{}: it is from {}; name another --out", path.string(), cause));
  };
  if (result.context.build_id != build_id() || result.context.peer != amrex_version()) {
    refuse("another build of halobench");
  }
  if (result.context.job_id != plan.id()) {
    refuse("another config, or other --only, --skip, --set or --check");
  }
}

std::optional<Result> read_earlier_result(const fs::path& path, const JobPlan& plan, int ranks) {
  std::error_code ignored;  // writing the file reports it
  if (!fs::exists(path, ignored)) return std::nullopt;
  Result result = read_result(path);
  require_same_job(result, path, plan);
  if (result.context.ranks != ranks) {
    throw InputError(path.string() + ": it is from another rank count; name another --out");
  }
  return result;
}

std::set<int> finished_cases(const Result& result) {
  std::set<int> cases;
  for (const Record& record : result.records) cases.insert(record.case_number);
  for (const Record& record : result.records) {
    if (record.status == Status::failed) cases.erase(record.case_number);
  }
  return cases;
}

void carry_over(Result earlier, Result& result) {
  const std::set<int> finished = finished_cases(earlier);
  if (finished.empty() || !earlier.context.machine || !result.context.machine) return;
  const Machine& then = *earlier.context.machine;
  Machine& now = *result.context.machine;
  const auto require_same = [](const char* name, const Json& before, const Json& after) {
    if (before == after) return;
    throw InputError(
        fmt::format("--resume: the saved cases ran with {} {}, not {}; name another --out", name,
                    quote(before), quote(after)));
  };
  require_same("device", then.device, now.device);
  require_same("gpus", then.gpus, now.gpus);
  require_same("threads", then.threads, now.threads);
  for (Record& record : earlier.records) {
    if (finished.contains(record.case_number)) result.records.push_back(std::move(record));
  }
  std::set<std::string> warnings(now.warnings.begin(), now.warnings.end());
  warnings.insert(then.warnings.begin(), then.warnings.end());
  now.warnings.assign(warnings.begin(), warnings.end());
  earlier.context.config = {};
  result.resumed_from = std::move(earlier.resumed_from);
  result.resumed_from.push_back({{finished.begin(), finished.end()}, std::move(earlier.context)});
}

}  // namespace halobench::bench
