#include "launch/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "report/result_file.hpp"
#include "run/output_file.hpp"
#include "run/record.hpp"
#include "run/resume.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

Step::Step(const JobPlan& plan, int ranks, const fs::path& folder)
    : plan_(plan),
      ranks_(ranks),
      cases_(plan.cases_for(ranks)),
      result_path_(folder / fmt::format("ranks-{}.json", ranks)) {
  refresh();
}

fs::path Step::log_path() const {
  return fs::path(result_path_).replace_extension(".log");
}

void Step::refresh() {
  const auto result = read();
  is_complete_ = result && result->at("complete");
  is_done_ = result && finished_cases(*result).size() == cases_.size();
}

void Step::mark_as_failed(const std::string& cause) const {
  Json result = read().value_or(plan_.start_result(ranks_));
  auto& records = result["results"].get_ref<Json::array_t&>();
  std::erase_if(records, [](const Json& record) { return record.contains("unfinished"); });
  std::set<int> saved;
  for (const Json& record : records) saved.insert(record["case_number"].get<int>());
  for (const Case& one : cases_) {
    if (saved.contains(one.number)) continue;
    for (const Variant* variant : one.variants) {
      records.push_back(start_record(one, *variant));
      records.back().update({{"status", "failed"}, {"reason", cause}, {"unfinished", true}});
    }
  }
  result["step_failure"] = cause;
  OutputFile(result_path_, true).save(ResultText().of(result));
}

std::optional<Json> Step::read() const {
  return read_earlier_result(result_path_, plan_, ranks_);
}

std::string explain_from_log(const fs::path& log, std::uintmax_t offset) {
  // The most telling first: our own message, then Slurm's, then mpirun's.
  constexpr std::array clues{"halobench: ", "CANCELLED", "error:", "on signal", "EXIT STRING", " "};
  constexpr std::size_t max_length = 300;
  std::ifstream file(log);
  file.seekg(static_cast<std::streamoff>(offset));
  std::string best;
  const auto* best_clue = clues.end();
  for (std::string line; std::getline(file, line);) {
    const auto* clue = std::find_if(clues.begin(), best_clue, [&](const char* text) {
      return line.find(text) != std::string::npos;
    });
    if (clue == best_clue) continue;
    best_clue = clue;
    best = line.substr(0, std::min(max_length, line.find_last_not_of(" .\r") + 1));
  }
  return best;
}

}  // namespace halobench::bench
