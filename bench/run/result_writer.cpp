#include "run/result_writer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* no_native_results = "{}\n";
constexpr const char* no_trace = "[]\n";

void require_distinct_files(const RunOptions& options, const JobPlan& plan) {
  std::set<fs::path> files;
  for (const auto& output : {options.out, options.benchmark_out, options.trace}) {
    if (!output) continue;
    const std::string& path = *output;
    std::error_code ignored;  // opening the file reports it
    if (!files.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second)
      throw InputError(path + ": it is the same file as another output; name another");
    for (const std::string& input : plan.input_paths()) {
      if (fs::equivalent(path, input, ignored))
        throw InputError(path + ": it is an input of this run; name another");
    }
  }
}

/// The start of a file that an earlier attempt at this run may have written; else empty.
std::string earlier_start(const RunOptions& options, const std::string& path) {
  std::string start(16, '\0');
  std::error_code ignored;
  if (!options.resume || !fs::exists(options.out.value_or(""), ignored) ||
      !fs::is_regular_file(path, ignored))
    return "";
  start.resize(std::ifstream(path).read(start.data(), std::ssize(start)).gcount());
  return start;
}

/// A resumed run writes it again, from all of its records.
std::optional<OutputFile> open_native_file(const RunOptions& options, const JobPlan& plan) {
  require_distinct_files(options, plan);
  if (!options.benchmark_out) return std::nullopt;
  const std::string start = earlier_start(options, *options.benchmark_out);
  return OutputFile(*options.benchmark_out, options.force || start == no_native_results ||
                                                start.starts_with("{\n  \"context\""));
}

/// A resumed run traces only its own cases. If an earlier attempt left a trace, it takes a new
/// name.
std::optional<OutputFile> open_trace_file(const RunOptions& options) {
  if (!options.trace) return std::nullopt;
  const std::string start = earlier_start(options, *options.trace);
  if (start.starts_with("{\"traceEvents\""))
    return OutputFile(unedited_name(*options.trace), false);
  return OutputFile(*options.trace, options.force || start == no_trace);
}

/// Google Benchmark's JSON. Its tools match rows by name, so a name holds no iteration count.
std::string native_json(const Result& result) {
  std::vector<benchmark::BenchmarkReporter::Run> runs;
  for (const Record& record : result.records) {
    if (!record.timed) continue;
    const Times& times = record.timed->per_call;
    benchmark::BenchmarkReporter::Run run;
    run.run_name.function_name = id_of(record);
    run.family_index = std::ssize(runs);
    run.per_family_instance_index = 0;
    run.repetitions = 1;
    run.repetition_index = 0;
    run.iterations = times.sample_count;
    run.time_unit = benchmark::kMicrosecond;
    run.real_accumulated_time = times.mean * static_cast<double>(times.sample_count);
    run.cpu_accumulated_time = run.real_accumulated_time;
    runs.push_back(std::move(run));
  }
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  reporter.ReportRuns(runs);
  reporter.Finalize();
  return text.str();
}

/// Returns whether `save` succeeded. It reports a failure unless the last one failed too.
bool try_to(const std::function<void()>& save, bool did_last_succeed) {
  try {
    save();
    return true;
  } catch (const std::system_error& error) {
    if (did_last_succeed) fmt::print(stderr, "halobench: {}\n", error.what());
    return false;
  }
}

}  // namespace

ResultWriter::ResultWriter(const RunOptions& options, const JobPlan& plan, const Result& result)
    : native_file_(open_native_file(options, plan)),
      trace_file_(open_trace_file(options)),
      result_file_(open_result_file(options, plan.config_name(), result)) {
  if (native_file_) native_file_->claim(no_native_results);
  if (trace_file_) trace_file_->claim(no_trace);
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

void ResultWriter::save(const Result& result, std::span<const Record> provisional) {
  if (!result.is_complete && Clock::now() < next_save_) return;
  const auto start = Clock::now();
  const std::string text = text_.of(result, provisional);
  const auto write = [&] {
    result_file_.save(text);
    if (native_file_) native_file_->save(native_json(result));
  };
  is_result_saved_ = try_to(write, is_result_saved_);
  // Rewriting a large file after every case would take time quadratic in the cases.
  constexpr std::size_t large = 1 << 20;
  if (text.size() > large) next_save_ = start + 10 * (Clock::now() - start);
}

void ResultWriter::save_trace(const std::string& text) {
  if (!trace_file_) return;
  const OutputFile& file = *trace_file_;
  is_trace_saved_ = try_to([&] { file.save(text); }, true);
  if (is_trace_saved_) fmt::print(stderr, "Wrote {}\n", file.path().string());
}

}  // namespace halobench::bench
