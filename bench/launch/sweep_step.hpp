#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "run/job_plan.hpp"

namespace halobench::bench {

/// One rank count of a sweep, and its files.
class SweepStep {
 public:
  /// Throws InputError if the plan has no case for `ranks`, or the result there is of another job.
  SweepStep(const JobPlan& plan, int ranks, const std::filesystem::path& folder);

  [[nodiscard]] int ranks() const { return ranks_; }
  [[nodiscard]] const std::filesystem::path& result_path() const { return result_path_; }
  [[nodiscard]] std::filesystem::path log_path() const;

  /// Whether every case is saved, and neither a variant nor the step failed.
  [[nodiscard]] bool is_done() const { return is_done_; }
  /// Whether every case is saved, and a variant failed its check or all were skipped.
  [[nodiscard]] bool do_records_explain_failure() const { return do_records_explain_failure_; }
  /// Reads the result file again, for those two.
  void refresh();
  /// Adds `cause` to the result, with a failed record for each variant that is missing.
  void mark_as_failed(const std::string& cause) const;

 private:
  [[nodiscard]] std::optional<Result> read() const;

  const JobPlan& plan_;
  int ranks_;
  std::vector<Case> cases_;
  std::filesystem::path result_path_;
  bool do_records_explain_failure_ = false;
  bool is_done_ = false;
};

/// Returns the offset after it.
std::uintmax_t append_line(const std::filesystem::path& log, const std::string& line);

/// The line of a log, past `offset`, that best explains a failure; or nothing.
std::string explain_from_log(const std::filesystem::path& log, std::uintmax_t offset);

}  // namespace halobench::bench
