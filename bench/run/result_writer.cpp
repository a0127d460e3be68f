#include "run/result_writer.hpp"

#include <fmt/format.h>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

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
    OutputFile file(*options.out, options.force);
    file.claim(serialize(result));
    return file;
  }
  const Json& context = result["context"];
  std::string date = context["date"];
  std::erase_if(date, [](char letter) { return letter == '-' || letter == ':'; });
  const std::string stem = fmt::format("{}-n{}-{}", fs::path(config_name).stem().string(),
                                       context["ranks"].get<int>(), date);
  return OutputFile::create_unique("results/runs", stem, serialize(result));
}

void ResultWriter::save(const Json& result, const Timer& timer) {
  result_file_.save(serialize(result));
  if (native_file_) native_file_->save(timer.native_json());
}

/// A line for each record, so that files are easy to grep and to diff.
std::string ResultWriter::serialize(const Json& result) {
  for (const Json& records = result["results"]; records_serialized_ < records.size();
       ++records_serialized_) {
    record_lines_ += records_serialized_ == 0 ? "\n  " : ",\n  ";
    record_lines_ += one_line(records[records_serialized_]);
  }
  std::string text = "{";
  for (const auto& item : result.items()) {
    if (item.key() == "results") continue;
    text += fmt::format("\n \"{}\": {},", item.key(), one_line(item.value()));
  }
  return text + "\n \"results\": [" + record_lines_ + "\n ]\n}\n";
}

}  // namespace halobench::bench
