#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/markdown.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"

namespace halobench::bench {
namespace {

using Seconds = std::optional<double>;

std::string describe(const Target& target) {
  std::string plus = fmt::format("{} µs", target.microseconds);
  if (target.of.empty()) return plus;
  std::vector<std::string> names = target.of;
  std::ranges::replace(names, std::string(Target::empty_launch), "an empty launch");
  std::ranges::replace(names, std::string(Target::copy), "a copy of its bytes");
  return fmt::format("{}{}{}{}", target.times == 1 ? "" : fmt::format("{:.4g} × ", target.times),
                     names.size() > 1 ? "the best of " : "", fmt::join(names, ", "),
                     target.microseconds == 0 ? "" : " + " + plus);
}

Seconds time_of(const Record& record, const std::optional<std::string>& phase) {
  if (!record.timed) return std::nullopt;
  if (!phase) return record.median();
  const Value* const seconds = record.figures.lookup(*phase + "_seconds");
  return seconds == nullptr || seconds->is_text() ? std::nullopt : Seconds(seconds->as<double>());
}

Seconds reference_time(const std::string& name, const Target& target, const Block& block,
                       const Record& record) {
  const auto& machine = block.machine();
  if (name == Target::empty_launch) return machine ? machine->empty_launch_seconds : std::nullopt;
  if (name == Target::copy) {
    // The machine's rate would not do, as a resumed run measures it again.
    if (!record.timed || !record.timed->share_of_copy) return std::nullopt;
    return record.median() * *record.timed->share_of_copy;
  }
  const auto other = std::ranges::find(block.records, name, &Record::variant);
  return other == block.records.end() ? std::nullopt : time_of(*other, target.phase);
}

/// None unless all that it depends on was timed.
Seconds limit_of(const Target& target, const Block& block, const Record& record) {
  Seconds least;
  for (const std::string& name : target.of) {
    const Seconds seconds = reference_time(name, target, block, record);
    if (!seconds) return std::nullopt;
    least = std::min(*seconds, least.value_or(*seconds));
  }
  return target.times * least.value_or(0) + target.microseconds * 1e-6;
}

/// Why this run's times cannot be held against the targets, if they cannot.
std::optional<std::string> reason_not_to_judge(const Context& context) {
  if (!context.machine) return std::nullopt;  // it has no times
  const Machine& machine = *context.machine;
  const std::string& wanted = context.config.targets_for;
  if (machine.device.find(wanted) == std::string::npos)
    return fmt::format("the targets are for {}, and this is {}", wanted, machine.device);
  if (!machine.warnings.empty()) return machine.warnings.front();
  return std::nullopt;
}

const char* verdict_on(const Seconds& time, const Seconds& limit, bool may_judge) {
  if (!time || !limit) return "not measured";
  if (!may_judge) return "not judged";
  return *time <= *limit ? "met" : "missed";
}

}  // namespace

std::string render_targets(const Section& section) {
  if (section.context().is_check_only) return "";
  MarkdownTable table{{"Kind", "Case", "Variant", "Target", "At most", "Time", "Verdict"}};
  std::map<std::string, int> counts;
  std::string note;
  const auto cell = [](const Seconds& seconds) { return seconds ? format_seconds(*seconds) : ""; };
  for (const Block& block : section.blocks) {
    for (const Record& record : block.records) {
      for (const Target& target : record.targets) {
        const Seconds time = time_of(record, target.phase);
        const Seconds limit = limit_of(target, block, record);
        const auto reason = reason_not_to_judge(block.result->context);
        if (reason) note = " Not judged: " + escape(*reason) + '.';
        const char* const verdict = verdict_on(time, limit, !reason);
        ++counts[verdict];
        table.rows.push_back({record.kind, record.case_name,
                              section.label(record) + (target.phase ? ", " + *target.phase : ""),
                              describe(target), cell(limit), cell(time), verdict});
      }
    }
  }
  if (table.rows.empty()) return "";
  std::vector<std::string> tally;
  tally.reserve(counts.size());
  for (const auto& [verdict, count] : counts) tally.push_back(fmt::format("{} {}", count, verdict));
  return fmt::format("\n#{}{}\n- Of {}: {}.{}\n", heading("Targets"), table.render(),
                     format_count(std::ssize(table.rows), "target"), fmt::join(tally, ", "), note);
}

}  // namespace halobench::bench
