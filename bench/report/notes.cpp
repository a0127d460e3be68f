#include "report/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/columns.hpp"

namespace halobench::bench {
namespace {

std::string text_at(const Json& object, const char* key) {
  return escape(object.at(key).get<std::string>());
}

/// Lines in the order added, each once.
class Notes {
 public:
  void add(const std::string& line) {
    if (seen_.insert(line).second) text_ += "- " + line + '\n';
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::set<std::string> seen_;
  std::string text_;
};

std::string describe_machine(const Json& context) {
  const int gpus = context.at("gpus");
  const std::string ranks = format_count(context.at("ranks"), "rank");
  std::string line =
      gpus > 0 ? fmt::format("Run on {} × {}, {}", gpus, text_at(context, "device"), ranks)
               : fmt::format("Run on a CPU, {}, {} of {}", text_at(context, "device"), ranks,
                             format_count(context.at("threads"), "thread"));
  if (gpus > 0) {
    const char* const known = context.at("mpi_takes_device_pointers") ? "yes" : "unknown";
    line += ", GPU-aware MPI: " + escape(context.value("gpu_aware_mpi", known));
  }
  line += fmt::format("; Kokkos {} ({}), {}, {}, commit {}.", text_at(context, "kokkos"),
                      text_at(context, "backend"), text_at(context, "mpi"),
                      text_at(context, "compiler"), text_at(context, "commit"));
  if (context.contains("copy_bytes_per_second")) {
    line += fmt::format(" A copy moves {}/s; an empty launch takes {}.",
                        format_bytes(context["copy_bytes_per_second"]),
                        format_seconds(context.at("empty_launch_seconds")));
  }
  const Json environment = context.value("environment", Json::object());
  std::vector<std::string> variables;
  for (const auto& item : environment.items()) {
    variables.push_back(code_span(item.key() + '=' + item.value().get<std::string>()));
  }
  return variables.empty() ? line
                           : fmt::format("{} Environment: {}.", line, fmt::join(variables, ", "));
}

void add_run_notes(const Json& result, bool is_check_only, Notes& notes) {
  const Json& context = result.at("context");
  if (result.contains("step_failure")) {
    notes.add(fmt::format("**Failed:** the step of {}: {}.",
                          format_count(context.at("ranks"), "rank"),
                          text_at(result, "step_failure")));
  }
  if (!has_started(context)) return;
  notes.add(describe_machine(context));
  if (context.value("asynchronous_allocation", false)) {
    notes.add(
        "**Kokkos allocates asynchronously:** that can give false out-of-memory errors and break "
        "MPI's copies between GPUs. Build it with `Kokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC` and "
        "`Kokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC` off.");
  }
  for (const Json& change : context.at("overrides")) notes.add("Set: " + code_span(change) + '.');
  for (const Json& warning : is_check_only ? Json::array() : context.at("warnings")) {
    notes.add("**Do not trust these times:** " + escape(warning.get<std::string>()) + '.');
  }
  if (!result.value("complete", true) && !result.contains("step_failure")) {
    notes.add("**Incomplete:** the run ended before its last case.");
  }
}

/// Such as " Speed-up compares with sum_old."; empty if that column has no figure.
std::string describe_baselines(const Section& section, const char* column, bool among_peers) {
  std::set<std::string> labels;
  for (const Block& block : section.blocks) {
    for (const Json* record : block.records) {
      const Json* baseline = find_baseline(block, *record, among_peers);
      if (baseline != nullptr) labels.insert(escape(section.label(*baseline)));
    }
  }
  return labels.empty() ? ""
                        : fmt::format(" {} compares with {}.", column, fmt::join(labels, " or "));
}

void add_reading_notes(const Section& section, Notes& notes) {
  const std::set<std::int64_t> calls = section.call_counts();
  if (calls.empty()) return;
  notes.add("Per call is the median on the slowest rank; spread is half the interquartile range." +
            describe_baselines(section, "Speed-up", false) +
            describe_baselines(section, "Over peer", true));

  const std::string count = calls.size() == 1
                                ? std::to_string(*calls.begin())
                                : fmt::format("{} to {}", *calls.begin(), *calls.rbegin());
  for (const auto& column : section.style.columns) {
    if (column.shows != "total_seconds") continue;
    notes.add(fmt::format("{} is the total seconds of {} calls.", code_span(column.header), count));
  }
  if (const auto& published = section.style.published) {
    notes.add(fmt::format("Published figures are not ours, and are {}: {}",
                          published->calls ? "shown only for the published case"
                                           : "ratios from another program's run",
                          escape(published->credit)));
    if (section.departs_from_published_calls()) {
      notes.add(
          fmt::format("**Calls were changed** from the published {} to {}: compare times per call.",
                      published->calls.value_or(0), count));
    }
  }
}

/// `which` names the record.
void add_notes_on(const Json& record, const std::string& which, Notes& notes) {
  if (record.at("status") == "failed" && !record.contains("unfinished")) {
    notes.add(fmt::format("**Failed:** {}: {}.", which, text_at(record, "reason")));
  }
  for (const Json& note : record.value("notes", Json::array()))
    notes.add(escape(note.get<std::string>()));
  if (record.contains("cut_short")) {
    notes.add(fmt::format("**Cut short:** {} was too slow for its time limit, and made {}.", which,
                          format_count(record.at("calls"), "timed call")));
  }
  if (record.contains("series") && is_timed(record)) {
    notes.add(
        "Efficiency is the work a GPU does in a second, or a thread on a CPU, against the run with "
        "the fewest ranks.");
  }
  if (record.contains("peer")) notes.add("The peer is " + text_at(record, "peer") + '.');
  if (record.contains("finding")) {
    notes.add(fmt::format("**Finding:** {} differs from the definition: {}.", which,
                          text_at(record, "finding")));
  }
}

void add_record_notes(const Section& section, Notes& notes) {
  std::map<std::string, std::set<std::string>> skipped;  // reason -> variants
  for (const Block& block : section.blocks) {
    for (const Json* record : block.records) {
      const std::string variant = escape(section.label(*record));
      if (record->at("status") == "skipped") skipped[text_at(*record, "reason")].insert(variant);
      add_notes_on(*record, variant + " on " + text_at(record->at("case"), "name"), notes);
    }
  }
  for (const auto& [reason, variants] : skipped) {
    notes.add(fmt::format("Skipped {}: {}.", fmt::join(variants, ", "), reason));
  }
}

/// A peer's difference is a finding, so it is not counted.
void add_digest_tally(const Section& section, Notes& notes) {
  int checked = 0;
  int failed = 0;
  int compared = 0;
  int matching = 0;
  for (const Block& block : section.blocks) {
    for (const Json* record : block.records) {
      if (record->at("status") == "skipped" || is_peer(*record)) continue;
      ++checked;
      if (record->at("status") == "failed") ++failed;
      if (!record->contains("expected_digest")) continue;
      ++compared;
      if (record->value("digest", "") == record->at("expected_digest").get<std::string>())
        ++matching;
    }
  }
  if (compared == 0) return;
  notes.add(fmt::format("**{} of {} passed.** {} of {} match the config's.", checked - failed,
                        format_count(checked, "check"), matching,
                        format_count(compared, "digest")));
}

void add_cases_not_run(const Section& section, Notes& notes) {
  std::set<Json> run;
  for (const Block& block : section.blocks) run.insert(block.records.front()->at("case_number"));
  for (const Json* result : section.results) {
    for (const Json& entry : result->at("not_run")) {
      if (!run.insert(entry.at("case_number")).second) continue;
      notes.add(fmt::format("Not run: {} needs {}: {}", text_at(entry.at("case"), "name"),
                            format_count(entry.at("ranks"), "rank"),
                            code_span(entry.at("command"))));
    }
  }
}

}  // namespace

std::string describe_source(const Json& context) {
  if (!context.contains("published")) return describe_machine(context);
  return "Published figures, not measured by halobench: " + text_at(context, "published");
}

std::string write_notes(const Section& section) {
  if (section.is_published()) return "- " + describe_source(section.context()) + '\n';
  Notes notes;
  for (const Json* result : section.results) add_run_notes(*result, section.is_check_only(), notes);
  add_reading_notes(section, notes);
  add_record_notes(section, notes);
  add_cases_not_run(section, notes);
  add_digest_tally(section, notes);
  return notes.text();
}

}  // namespace halobench::bench
