#include "run/result_writer.hpp"

#include <fmt/format.h>

#include <set>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

void require_distinct_files(const RunOptions& options) {
  std::set<fs::path> files;
  for (const auto& path : {options.out, options.benchmark_out, options.trace}) {
    std::error_code ignored;  // opening the file reports it
    if (path && !files.insert(fs::weakly_canonical(fs::absolute(*path, ignored), ignored)).second) {
      throw InputError(*path + ": it is the same file as another output; name another");
    }
  }
}

std::optional<OutputFile> open_side_file(const RunOptions& options,
                                         const std::optional<std::string>& path) {
  if (!path) return std::nullopt;
  require_distinct_files(options);
  return OutputFile(*path, options.force);
}

}  // namespace

ResultWriter::ResultWriter(const RunOptions& options, const std::string& config_name,
                           const Result& result)
    : native_file_(open_side_file(options, options.benchmark_out)),
      trace_file_(open_side_file(options, options.trace)),
      result_file_(open_result_file(options, config_name, result)) {
  if (native_file_) native_file_->claim("{}\n");
  if (trace_file_) trace_file_->claim("[]\n");
}

OutputFile ResultWriter::open_result_file(const RunOptions& options, const std::string& config_name,
                                          const Result& result) {
  if (options.out) {
    OutputFile file(*options.out, options.force || options.resume);
    file.claim(text_.of(result));
    if (options.resume) file.save(text_.of(result));
    return file;
  }
  const Context& context = result.context;
  std::string date = context.machine ? context.machine->date : "";
  std::erase_if(date, [](char letter) { return letter == '-' || letter == ':'; });
  const std::string stem =
      fmt::format("{}-n{}-{}", fs::path(config_name).stem().string(), context.ranks, date);
  return OutputFile::create_unique("results/runs", stem, text_.of(result));
}

void ResultWriter::save(const Result& result, const Timer& timer,
                        std::span<const Record> provisional) {
  if (!result.is_complete && Clock::now() < next_save_) return;
  const auto start = Clock::now();
  const std::string text = text_.of(result, provisional);
  result_file_.save(text);
  if (native_file_) native_file_->save(timer.native_json());
  // Rewriting a large file after every case would take time quadratic in the cases.
  constexpr std::size_t large = 1 << 20;
  if (text.size() > large) next_save_ = start + 10 * (Clock::now() - start);
}

void ResultWriter::save_trace(const std::string& text) const {
  if (trace_file_) trace_file_->save(text);
}

}  // namespace halobench::bench
