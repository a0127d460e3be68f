#include "run/resume.hpp"

#include <fmt/format.h>

#include "core/json_text.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"
#include "run/context.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

void require_same_job(const Json& result, const fs::path& path, const JobPlan& plan) {
  // Rendering finds what is missing while the file's name is at hand.
  naming_file(path, [&] { render_results({&result, 1}); });
  const Json& context = result.at("context");
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format("{}: it is from {}; name another --out", path.string(), cause));
  };
  if (context.value("build_id", Json()) != build_id()) {
    refuse("another build of halobench");
  }
  if (context.value("job_id", Json()) != plan.id()) {
    refuse("another config, or other --only, --skip, --set or --check");
  }
}

std::optional<Json> read_earlier_result(const fs::path& path, const JobPlan& plan, int ranks) {
  std::error_code ignored;  // writing the file reports it
  if (!fs::exists(path, ignored)) return std::nullopt;
  Json result = read_result(path);
  require_same_job(result, path, plan);
  if (result["context"]["ranks"] != ranks) {
    throw InputError(path.string() + ": it is from another rank count; name another --out");
  }
  return result;
}

std::set<int> finished_cases(const Json& result) {
  std::set<int> cases;
  for (const Json& record : result.at("results")) cases.insert(record.at("case_number").get<int>());
  for (const Json& record : result.at("results")) {
    if (record.at("status") == "failed") cases.erase(record.at("case_number").get<int>());
  }
  return cases;
}

void carry_over(Json earlier, Json& result) {
  const std::set<int> finished = finished_cases(earlier);
  if (finished.empty()) return;
  Json& then = earlier["context"];
  Json& now = result["context"];
  for (const char* key : {"device", "gpus", "threads"}) {
    if (then[key] == now[key]) continue;
    throw InputError(
        fmt::format("--resume: the saved cases ran with {} {}, not {}; name another --out", key,
                    quote(then[key]), quote(now[key])));
  }
  for (Json& record : earlier["results"]) {
    if (finished.contains(record["case_number"])) result["results"].push_back(std::move(record));
  }
  std::set<std::string> warnings = now["warnings"];
  warnings.merge(then["warnings"].get<std::set<std::string>>());
  now["warnings"] = warnings;
  Json attempts = earlier.value("resumed_from", Json::array());
  then.erase("config");
  attempts.push_back({{"finished_cases", finished}, {"context", std::move(then)}});
  result["resumed_from"] = std::move(attempts);
}

}  // namespace halobench::bench
