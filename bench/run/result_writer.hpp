#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "core/options.hpp"
#include "results/result_file.hpp"
#include "run/output_file.hpp"
#include "run/timing.hpp"

namespace halobench::bench {

/// Keeps a run's output files up to date. For one rank only.
class ResultWriter {
 public:
  /// Throws InputError, and then has written nothing, unless every file can be had.
  ResultWriter(const RunOptions& options, const std::string& config_name, const Result& result);

  [[nodiscard]] const std::filesystem::path& path() const { return result_file_.path(); }

  /// Records may have been appended since the last call, but not changed. The `provisional` ones
  /// last until the next save.
  void save(const Result& result, const Timer& timer, std::span<const Record> provisional = {});
  void save_trace(const std::string& text) const;

 private:
  using Clock = std::chrono::steady_clock;

  OutputFile open_result_file(const RunOptions& options, const std::string& config_name,
                              const Result& result);

  ResultText text_;
  std::optional<OutputFile> native_file_;
  std::optional<OutputFile> trace_file_;
  OutputFile result_file_;
  Clock::time_point next_save_;
};

}  // namespace halobench::bench
