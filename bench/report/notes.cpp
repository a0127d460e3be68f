#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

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

std::string describe_machine(const Context& context, const Machine& machine) {
  const std::string ranks = format_count(context.ranks, "rank");
  std::string line =
      machine.gpus > 0
          ? fmt::format("Run on {} × {}, {}", machine.gpus, escape(machine.device), ranks)
          : fmt::format("Run on a CPU, {}, {} of {}", escape(machine.device), ranks,
                        format_count(machine.threads, "thread"));
  if (machine.gpus > 0) {
    const char* const known = machine.mpi_takes_device_pointers ? "yes" : "unknown";
    line +=
        ", GPU-aware MPI: " + escape(machine.gpu_aware_mpi.empty() ? known : machine.gpu_aware_mpi);
  }
  line += fmt::format("; Kokkos {} ({}), {}, {}, commit {}.", escape(machine.kokkos),
                      escape(machine.backend), escape(machine.mpi), escape(context.compiler),
                      escape(context.commit));
  const bool was_busy = std::ranges::count(machine.warnings, busy_warning) > 0;
  if (machine.copy_bytes_per_second && machine.empty_launch_seconds && !was_busy) {
    line += fmt::format(" A copy moves {}/s; an empty launch takes {}.",
                        format_bytes(*machine.copy_bytes_per_second),
                        format_seconds(*machine.empty_launch_seconds));
  }
  if (machine.environment.empty()) return line;
  std::vector<std::string> variables;
  variables.reserve(machine.environment.size());
  for (const auto& [name, value] : machine.environment)
    variables.push_back(code_span(fmt::format("{}={}", name, value)));
  return fmt::format("{} Environment: {}.", line, fmt::join(variables, ", "));
}

void add_run_notes(const Result& result, Notes& notes) {
  const Context& context = result.context;
  if (!result.step_failure.empty()) {
    notes.add(fmt::format("**Failed:** the step of {}: {}.", format_count(context.ranks, "rank"),
                          escape(result.step_failure)));
  }
  if (!context.machine) return;
  notes.add(describe_machine(context, *context.machine));
  if (context.machine->allocates_asynchronously) {
    notes.add(
        "**Kokkos allocates asynchronously:** that can give false out-of-memory errors and break "
        "MPI's copies between GPUs. Build it with `Kokkos_ENABLE_IMPL_CUDA_MALLOC_ASYNC` and "
        "`Kokkos_ENABLE_IMPL_HIP_MALLOC_ASYNC` off.");
  }
  for (const std::string& change : context.overrides) notes.add("Set: " + code_span(change) + '.');
  for (const std::string& axis : context.axes) notes.add("Axis: " + code_span(axis) + '.');
  if (!result.is_complete && result.step_failure.empty()) {
    notes.add("**Incomplete:** the run ended before its last case.");
  }
}

/// Such as " Speed-up compares with sum_old."; empty if that column has no figure.
std::string describe_baselines(const Section& section, const char* column, bool among_peers) {
  std::set<std::string> labels;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      const Record* baseline = find_baseline(block.records, record, among_peers);
      if (baseline != nullptr) labels.insert(escape(section.label(*baseline)));
    }
  }
  return labels.empty() ? ""
                        : fmt::format(" {} compares with {}.", column, fmt::join(labels, " or "));
}

/// Says how to read those of the timing columns that are `shown`.
void add_column_notes(const Section& section, const std::set<std::string>& shown, Notes& notes) {
  std::string text = "A call's time is its slowest rank's.";
  if (shown.contains("Per call")) text += " Per call is the median.";
  if (shown.contains("Spread")) text += " Spread is half the interquartile range.";
  if (shown.contains("Speed-up")) text += describe_baselines(section, "Speed-up", false);
  if (shown.contains("Over peer")) text += describe_baselines(section, "Over peer", true);
  if (shown.contains("Speed-up") || shown.contains("Over peer")) {
    text +=
        " A range in brackets is a 95% interval; unresolved means that the noise leaves the ratio "
        "open.";
  }
  notes.add(text);
}

/// A reader could take our versions of published methods for their authors' code.
void add_authorship(const Section& section, Notes& notes) {
  std::vector<std::string> names;
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      if (record.origin != Origin::published || record.status == Status::skipped) continue;
      const std::string& label = section.label(record);
      const std::string name = label == record.variant
                                   ? code_span(label)
                                   : escape(label) + " (" + code_span(record.variant) + ')';
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  if (names.empty()) return;
  notes.add(
      fmt::format("These are halobench's own implementations of published methods, not their "
                  "authors' code: {}.",
                  fmt::join(names, ", ")));
}

void add_reading_notes(const Section& section, const std::set<std::string>& shown, Notes& notes) {
  const std::set<std::int64_t> calls = section.call_counts();
  if (calls.empty()) return;
  add_column_notes(section, shown, notes);
  add_authorship(section, notes);

  const std::string count = calls.size() == 1
                                ? std::to_string(*calls.begin())
                                : fmt::format("{} to {}", *calls.begin(), *calls.rbegin());
  for (const auto& column : section.style().columns) {
    if (column.shows != "total_seconds") continue;
    notes.add(fmt::format("{} is the total seconds of {} calls.", code_span(column.header), count));
  }
  if (const auto& published = section.style().published) {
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
void add_notes_on(const Record& record, const std::string& which, Notes& notes) {
  if (record.status == Status::failed && !record.is_unfinished) {
    notes.add(fmt::format("**Failed:** {}: {}.", which, escape(record.reason)));
  }
  for (const std::string& note : record.notes) notes.add(escape(note));
  if (record.timed && record.timed->was_cut_short) {
    notes.add(fmt::format(
        "**Cut short:** {} was stopped by its time limit or by a peer's crash, and made {}.", which,
        format_count(record.calls.value_or(0), "timed call")));
  }
  if (record.series && record.timed) {
    notes.add(
        "Efficiency is the work a GPU does in a second, or a thread on a CPU, against the run with "
        "the fewest ranks.");
  }
  if (!record.peer.empty()) notes.add("The peer is " + escape(record.peer) + '.');
  if (!record.finding.empty()) {
    notes.add(fmt::format("**Finding:** {} differs from the definition: {}.", which,
                          escape(record.finding)));
  }
}

void add_record_notes(const Section& section, Notes& notes) {
  std::map<std::string, std::set<std::string>> skipped;  // reason -> variants
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      const std::string variant = escape(section.label(record));
      if (record.status == Status::skipped) skipped[escape(record.reason)].insert(variant);
      add_notes_on(record, variant + " on " + escape(record.case_name), notes);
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
    for (const Record& record : block.records) {
      if (record.status == Status::skipped || record.is_peer()) continue;
      ++checked;
      if (record.status == Status::failed) ++failed;
      if (record.expected_digest.empty()) continue;
      ++compared;
      if (record.digest == record.expected_digest) ++matching;
    }
  }
  if (compared == 0) return;
  notes.add(fmt::format("**{} of {} passed.** {} of {} match the config's.", checked - failed,
                        format_count(checked, "check"), matching,
                        format_count(compared, "digest")));
}

void add_cases_not_run(const Section& section, Notes& notes) {
  std::set<int> run;
  for (const Block& block : section.blocks) run.insert(block.id().case_number);
  for (const Result* result : section.results) {
    for (const CaseNotRun& entry : result->not_run) {
      if (!run.insert(entry.case_number).second) continue;
      notes.add(fmt::format("Not run: {} needs {}: {}", escape(entry.case_name),
                            format_count(entry.ranks, "rank"), code_span(entry.command)));
    }
  }
}

}  // namespace

std::string describe_source(const Context& context) {
  if (context.machine && !context.is_published())
    return describe_machine(context, *context.machine);
  return "Published figures, not measured by halobench: " + escape(context.published);
}

std::string write_warnings(const Section& section) {
  std::set<std::string> warnings;
  for (const Result* result : section.results) {
    const Context& context = result->context;
    const bool has_times = std::ranges::any_of(
        result->records, [](const Record& record) { return record.timed.has_value(); });
    if (context.machine && has_times)
      warnings.insert(context.machine->warnings.begin(), context.machine->warnings.end());
  }
  if (warnings.empty()) return "";
  return "**Do not trust these times:** " + escape(fmt::format("{}", fmt::join(warnings, "; "))) +
         ".\n\n";
}

std::string write_notes(const Section& section, const std::set<std::string>& shown_headers) {
  if (section.context().is_published()) return "- " + describe_source(section.context()) + '\n';
  Notes notes;
  for (const Result* result : section.results) add_run_notes(*result, notes);
  add_reading_notes(section, shown_headers, notes);
  add_record_notes(section, notes);
  add_cases_not_run(section, notes);
  add_digest_tally(section, notes);
  return notes.text();
}

}  // namespace halobench::bench
