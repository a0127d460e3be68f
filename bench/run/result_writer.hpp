#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "results/result_file.hpp"
#include "run/job_plan.hpp"
#include "run/output_file.hpp"

namespace halobench::bench {

/// Keeps a run's output files up to date. For one rank only. If a save fails, as on a full disk, it
/// says so and the run goes on: a later one may succeed, and the table can still be printed.
class ResultWriter {
 public:
  /// Throws InputError, and then has written nothing, unless every file can be had.
  ResultWriter(const RunOptions& options, const JobPlan& plan, const Result& result);

  [[nodiscard]] const std::filesystem::path& path() const { return result_file_.path(); }
  /// Whether the last save of every file succeeded.
  [[nodiscard]] bool is_saved() const { return is_result_saved_ && is_trace_saved_; }

  /// Records may have been appended since the last call, but not changed. The `provisional` ones
  /// last until the next save.
  void save(const Result& result, std::span<const Record> provisional = {});
  void save_trace(const std::string& text);

 private:
  using Clock = std::chrono::steady_clock;

  OutputFile open_result_file(const RunOptions& options, const std::string& config_name,
                              const Result& result);

  ResultText text_;
  std::optional<OutputFile> native_file_;
  std::optional<OutputFile> trace_file_;
  OutputFile result_file_;
  Clock::time_point next_save_;
  bool is_result_saved_ = true;
  bool is_trace_saved_ = true;
};

}  // namespace halobench::bench
