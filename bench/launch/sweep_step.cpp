#include "launch/sweep_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <set>

#include "results/result_file.hpp"
#include "run/output_file.hpp"
#include "run/record.hpp"
#include "run/resume.hpp"

namespace halobench::bench {

namespace fs = std::filesystem;

namespace {

/// Kinds of log line, with those that best explain a failure first. A launcher's message ranks low,
/// as it reports ending the other ranks whatever the cause was.
enum class Clue : std::uint8_t { own, mpi_error, other_error, launcher, any_text, none };

Clue classify(const std::string& line) {
  static const std::regex launcher(
      R"(^(srun|slurmstepd)\b.*error:|CANCELLED|on signal|EXIT STRING)");
  static const std::regex mpi_error(
      R"(MPI_ERR_|MPICH ERROR|Fatal error in|MPIDI_|GTL DEBUG|direct launched|error occurred in MPI_Init)");
  static const std::regex other_error(R"(error:|what\(\):|\b(cuda|hip)Error|error while loading)",
                                      std::regex::icase);
  if (line.find("halobench: ") != std::string::npos) return Clue::own;
  if (std::regex_search(line, launcher)) return Clue::launcher;
  if (std::regex_search(line, mpi_error)) return Clue::mpi_error;
  if (std::regex_search(line, other_error)) return Clue::other_error;
  return line.find(' ') == std::string::npos ? Clue::none : Clue::any_text;
}

}  // namespace

SweepStep::SweepStep(const JobPlan& plan, int ranks, const fs::path& folder)
    : plan_(plan),
      ranks_(ranks),
      cases_(plan.cases_for(ranks)),
      result_path_(folder / fmt::format("ranks-{}.json", ranks)) {
  refresh();
}

fs::path SweepStep::log_path() const {
  return fs::path(result_path_).replace_extension(".log");
}

void SweepStep::refresh() {
  const auto result = read();
  const bool has_ended = result && result->is_complete && result->step_failure.empty();
  do_records_explain_failure_ = has_ended && has_failed(*result);
  is_done_ =
      result && result->step_failure.empty() && finished_cases(*result).size() == cases_.size();
}

void SweepStep::mark_as_failed(const std::string& cause) const {
  Result result = read().value_or(plan_.start_result(ranks_));
  std::erase_if(result.records, [](const Record& record) { return record.is_unfinished; });
  std::set<int> saved;
  for (const Record& record : result.records) saved.insert(record.case_number);
  for (const Case& one : cases_) {
    if (saved.contains(one.number)) continue;
    for (const Variant* variant : one.variants) {
      Record& record = result.records.emplace_back(start_record(one, *variant));
      record.status = Status::failed;
      record.reason = cause;
      record.is_unfinished = true;
    }
  }
  result.step_failure = cause;
  OutputFile(result_path_, true).save(ResultText().of(result));
}

std::optional<Result> SweepStep::read() const {
  return read_earlier_result(result_path_, plan_, ranks_);
}

std::uintmax_t append_line(const fs::path& log, const std::string& line) {
  std::ofstream file(log, std::ios::app);
  file << line << '\n' << std::flush;
  return file.tellp();
}

std::string explain_from_log(const fs::path& log, std::uintmax_t offset) {
  constexpr std::size_t max_length = 300;
  std::ifstream file(log);
  file.seekg(static_cast<std::streamoff>(offset));
  std::string best;
  Clue best_clue = Clue::none;
  for (std::string line; std::getline(file, line);) {
    line.resize(std::min(max_length, line.find_last_not_of(" .\r") + 1));
    if (const Clue clue = classify(line); clue < best_clue) {
      best_clue = clue;
      best = line;
    }
  }
  return best;
}

}  // namespace halobench::bench
