#include "run/result_writer.hpp"

#include <fmt/format.h>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

std::optional<OutputFile> open_native_file(const RunOptions& options) {
  if (!options.benchmark_out) return std::nullopt;
  const auto resolved = [](const fs::path& path) {
    std::error_code ignored;  // opening the file reports it
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  if (options.out && resolved(*options.out) == resolved(*options.benchmark_out)) {
    throw InputError("--benchmark-out: it is the same file as --out; name another");
  }
  return OutputFile(*options.benchmark_out, options.force);
}

}  // namespace

ResultWriter::ResultWriter(const RunOptions& options, const std::string& config_name,
                           const Json& result)
    : native_file_(open_native_file(options)),
      result_file_(open_result_file(options, config_name, result)) {
  if (native_file_) native_file_->claim("{}\n");
}

OutputFile ResultWriter::open_result_file(const RunOptions& options, const std::string& config_name,
                                          const Json& result) {
  if (options.out) {
    OutputFile file(*options.out, options.force || options.resume);
    file.claim(text_.of(result));
    if (options.resume) file.save(text_.of(result));
    return file;
  }
  const Json& context = result["context"];
  std::string date = context["date"];
  std::erase_if(date, [](char letter) { return letter == '-' || letter == ':'; });
  const std::string stem = fmt::format("{}-n{}-{}", fs::path(config_name).stem().string(),
                                       context["ranks"].get<int>(), date);
  return OutputFile::create_unique("results/runs", stem, text_.of(result));
}

void ResultWriter::save(const Json& result, const Timer& timer) {
  result_file_.save(text_.of(result));
  if (native_file_) native_file_->save(timer.native_json());
}

}  // namespace halobench::bench
