#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "report/section.hpp"

// The parts of a Markdown report. Each has a source file of its own.
namespace halobench::bench {

struct Column {
  std::string header;
  std::function<std::string(const Block&, const Record&)> cell;
  bool describes_case = false;  ///< the same for a whole block, so shown once
  bool names_variant = false;
};

/// The config's columns, and then those that are `wanted`, or by default the most useful that have
/// something to show. They refer to `section`, which must be of one kind.
std::vector<Column> choose_columns(const Section& section, const std::vector<std::string>& wanted);

/// None if the noise leaves it open, or the machine was busy.
std::optional<SpeedUp> resolved_speed_up(const Record& record, const Record& baseline);
/// With its interval, or else "unresolved".
std::string format_speed_up(const Record& record, const Record& baseline);

/// A paragraph of one sentence that sums up a long table of one kind; empty for a short one.
std::string write_conclusion(const Section& section);

/// The total that `table.total` asks for, and a verdict and a table for each piece of work whose
/// cases differ only in settings. Empty if there are none.
std::string render_rankings(const Section& section);

/// A paragraph for the top, on why the times are not to be trusted; empty if they are.
std::string write_warnings(const Section& section);

/// The times per call with a row for each case and a column for each variant, and under them the
/// cases at which each variant crosses its baseline. Empty if nothing was timed.
std::string render_grid(const Section& section);

/// The list under a table: where it was measured, how to read it, and what to beware of.
std::string write_notes(const Section& section, const std::set<std::string>& shown_headers);

/// One line on the machine and build, or on the publication.
std::string describe_source(const Context& context);

/// A table of each target, its time and its verdict; empty if the records have no target.
std::string render_targets(const Section& section);

/// A column of times for each machine or build, and for published figures of the same work.
/// Empty unless some case has a time in two of them. `sections` are those of `results`.
std::string render_side_by_side(std::span<const Result> results,
                                const std::vector<Section>& sections);

}  // namespace halobench::bench
