// The key of each member of a result.
#include <fmt/format.h>

#include "core/json.hpp"
#include "halobench/input_error.hpp"
#include "results/codec.hpp"
#include "results/result_file.hpp"
#include "results/undescribed_kinds.hpp"

namespace halobench::bench {

// The codec finds all of these by their argument's type, so they cannot be in an unnamed namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace)

static constexpr auto names_of(Status /*any*/) {
  return std::array{"ok", "skipped", "failed"};
}
static constexpr auto names_of(Origin /*any*/) {
  return origin_names;
}
static constexpr auto names_of(Unit /*any*/) {
  return std::array{"count", "seconds", "bytes", "scientific", "ratio", "text", "nanoseconds_each"};
}

static void from_json(const Json& json, Target& target) {
  target = Target::parse(json, "target");
}
static void to_json(Json& json, const Target& target) {
  json = target.written;
}
static void from_json(const Json& json, StoredConfig& config) {
  config = StoredConfig(json);
}
static void to_json(Json& json, const StoredConfig& config) {
  json = config.document;
}

static void fields(auto& io, Times& times) {
  io.required("median", times.median);
  io.required("spread", times.spread);
  io.defaulted("mean", times.mean);
  io.defaulted("min", times.min);
  io.defaulted("lower_quartile", times.lower_quartile);
  io.defaulted("upper_quartile", times.upper_quartile);
  io.defaulted("max", times.max);
  io.required("sample_count", times.sample_count);
  io.defaulted("samples", times.samples);
  io.check(times.median > 0, "a time is not positive");
}

static void fields(auto& io, SpeedUp& speed_up) {
  io.required("over", speed_up.over);
  io.required("ratio", speed_up.ratio);
  io.required("low", speed_up.low);
  io.required("high", speed_up.high);
}

static void fields(auto& io, Measurement& timed) {
  io.required("total_seconds", timed.total_seconds);
  io.defaulted("noisy", timed.is_noisy);
  io.optional("useful_bytes", timed.useful_bytes);
  io.optional("bytes_per_second", timed.bytes_per_second);
  io.optional("share_of_copy", timed.share_of_copy);
  io.optional("cut_short", timed.was_cut_short);
  io.optional("copy_seconds", timed.copy_seconds);
  io.optional("busy", timed.was_busy);
  io.required("seconds_per_call", timed.per_call);
}

static void fields(auto& io, Profile::OverRanks& seconds) {
  io.required("min", seconds.min);
  io.required("mean", seconds.mean);
  io.required("max", seconds.max);
}

static void fields(auto& io, Profile::Region& region) {
  io.required("name", region.name);
  io.required("calls", region.calls);
  io.required("exclusive", region.exclusive);
  io.required("inclusive", region.inclusive);
}

static void fields(auto& io, Profile::Memory& memory) {
  io.required("space", memory.space);
  io.required("name", memory.name);
  io.required("allocations", memory.allocations);
  io.required("frees", memory.frees);
  io.required("average_bytes", memory.average_bytes);
  io.required("peak_bytes", memory.peak_bytes);
}

static void fields(auto& io, Profile& profile) {
  io.required("seconds", profile.seconds);
  io.required("regions", profile.regions);
  io.required("memory", profile.memory);
  io.optional("others_by_exclusive", profile.others_by_exclusive);
  io.optional("others_by_inclusive", profile.others_by_inclusive);
}

static void fields(auto& io, CaseId& id) {
  io.required("kind", id.kind);
  io.named("case", id.case_name, id.parameters);
  io.required("case_number", id.case_number);
  io.required("ranks", id.ranks);
  io.optional("series", id.series);
}

static void fields(auto& io, CaseNotRun& entry) {
  fields(io, static_cast<CaseId&>(entry));
  io.required("command", entry.command);
}

static void fields(auto& io, Record& record) {
  fields(io, static_cast<CaseId&>(record));
  io.required("variant", record.variant);
  io.optional("origin", record.origin);
  io.optional("family", record.family);
  io.optional("job", record.job);
  io.optional("settings", record.settings);
  io.check(record.settings.is_object(), "the settings are not an object");
  io.required("status", record.status);
  io.optional("reason", record.reason);
  io.optional("unfinished", record.is_unfinished);
  io.optional("expected_digest", record.expected_digest);
  io.optional("targets", record.targets);
  io.optional("digest", record.digest);
  io.optional("peer", record.peer);
  io.optional("finding", record.finding);
  io.optional("notes", record.notes);
  io.optional("calls", record.calls);
  io.optional("printed", record.printed);
  io.optional("speed_up", record.speed_up);
  io.optional("speed_up_over_peer", record.speed_up_over_peer);
  io.flattened("seconds_per_call", record.timed);
  io.optional("profile", record.profile);
  io.rest(record.figures);
  io.check(!record.is_published() || (is_printed_time(record.printed) && record.calls > 0),
           "a published time needs seconds and calls");
}

static void fields(auto& io, RankPlace::Gpu& gpu) {
  io.required("name", gpu.name);
  io.required("bus_id", gpu.bus_id);
}

static void fields(auto& io, RankPlace& place) {
  io.required("host", place.host);
  io.required("cores", place.cores);
  io.required("threads", place.threads);
  io.optional("gpu", place.gpu);
  io.optional("visible_gpus", place.visible_gpus);
}

static void fields(auto& io, Machine::ManagedMemory& managed) {
  io.required("built", managed.is_built);
  io.required("settings", managed.settings);
}

static void fields(auto& io, Machine& machine) {
  io.defaulted("date", machine.date);
  io.required("kokkos", machine.kokkos);
  io.required("backend", machine.backend);
  io.required("mpi", machine.mpi);
  io.optional("gpu_aware_mpi", machine.gpu_aware_mpi);
  io.defaulted("mpi_takes_device_pointers", machine.mpi_takes_device_pointers);
  io.optional("managed_memory", machine.managed_memory);
  io.defaulted("asynchronous_allocation", machine.allocates_asynchronously);
  io.required("device", machine.device);
  io.required("gpus", machine.gpus);
  io.required("threads", machine.threads);
  io.defaulted("placement", machine.placement);
  io.defaulted("environment", machine.environment);
  io.required("warnings", machine.warnings);
  io.optional("copy_bytes_per_second", machine.copy_bytes_per_second);
  io.optional("empty_launch_seconds", machine.empty_launch_seconds);
}

static void fields(auto& io, Context& context) {
  io.optional("version", context.version);
  io.optional("commit", context.commit);
  io.optional("compiler", context.compiler);
  io.optional("build_type", context.build_type);
  io.optional("peer", context.peer);
  io.optional("build_id", context.build_id);
  io.optional("job_id", context.job_id);
  io.defaulted("ranks", context.ranks);
  io.optional("command", context.command);
  io.defaulted("check_only", context.is_check_only);
  io.defaulted("overrides", context.overrides);
  io.optional("axes", context.axes);
  io.optional("config", context.config);
  io.flattened("device", context.machine);
  io.optional("published", context.published);
  io.optional("same_work", context.is_same_work);
}

static void fields(auto& io, FigureColumn& column) {
  io.required("header", column.header);
  io.required("key", column.key);
  io.required("unit", column.unit);
  io.optional("second_key", column.second_key);
}

static void fields(auto& io, KindInfo& kind) {
  io.optional("columns", kind.columns);
  io.optional("defaults", kind.defaults);
  io.optional("sampling_parameters", kind.sampling_parameters);
  io.optional("work_figures", kind.work_figures);
  io.optional("reproducible_variants", kind.reproducible_variants);
  io.optional("file_digests", kind.file_digests);
  io.check(kind.defaults.is_object(), "the defaults are not an object");
}

static void fields(auto& io, Attempt& attempt) {
  io.required("finished_cases", attempt.finished_cases);
  io.required("context", attempt.context);
}

/// All but the records, which are written a line at a time.
static void fields(auto& io, Result& result) {
  io.defaulted("complete", result.is_complete);
  io.required("context", result.context);
  io.optional("kinds", result.kinds);
  io.defaulted("not_run", result.not_run);
  io.optional("resumed_from", result.resumed_from);
  io.optional("step_failure", result.step_failure);
  io.check(!result.context.config.empty(), "the context has no config");
}

// NOLINTEND(misc-use-anonymous-namespace)

namespace {

constexpr int schema = 1;

/// Fills in what files of 0.3.0 and earlier do not say.
void migrate(Result& result) {
  static const Json known = Json::parse(undescribed_kinds);
  for (Record& record : result.records) {
    if (record.kind == "halo" && record.variant == "fill_sync") record.job = record.variant;
    if (result.context.peer.empty()) result.context.peer = record.peer;
    if (result.kinds.contains(record.kind)) continue;
    codec::decode(known.value(record.kind, Json::object()), result.kinds[record.kind]);
  }
}

}  // namespace

const char* to_string(Status status) {
  return names_of(status).at(static_cast<std::size_t>(status));
}

StoredConfig::StoredConfig(Json written) : document(std::move(written)) {
  require_any_object(document, "config");
  title = require_text(document.value("title", Json()), "title");
  targets_for = require_text(document.value("targets_for", Json("")), "targets_for");
  style = parse_table_style(document);
}

Result parse_result(const std::string& text) {
  const Json json = parse_json(text);
  if (!json.contains("schema") || !json.contains("results")) {
    throw InputError("it is not a result file; name one that a run saved");
  }
  if (json["schema"] != schema) {
    throw InputError(fmt::format("its schema is {}, and this halobench reads {}; use a newer one",
                                 quote(json["schema"]), schema));
  }
  Result result;
  try {
    codec::decode(json, result);
    codec::Reader(json).required("results", result.records);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("it is a damaged result file ({})", error.what()));
  }
  migrate(result);
  return result;
}

std::string ResultText::of(const Result& result, std::span<const Record> provisional) {
  const auto append = [](const Record& record, std::string& lines) {
    lines += (lines.empty() ? "\n  " : ",\n  ") + one_line(codec::encode(record));
  };
  for (; records_ < result.records.size(); ++records_)
    append(result.records[records_], record_lines_);
  std::string lines = record_lines_;
  for (const Record& record : provisional) append(record, lines);

  std::string text = fmt::format("{{\n \"schema\": {},", schema);
  const Json head = codec::encode(result);
  for (const auto& item : head.items())
    text += fmt::format("\n \"{}\": {},", item.key(), one_line(item.value()));
  return text + "\n \"results\": [" + lines + "\n ]\n}\n";
}

Values scalars_of(const Record& record) {
  Values scalars;
  const Json json = codec::encode(record);
  for (const auto& item : json.items()) {
    if (item.value().is_primitive()) scalars.set(item.key(), to_value(item.value()));
  }
  return scalars;
}

}  // namespace halobench::bench
