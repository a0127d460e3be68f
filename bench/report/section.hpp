#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace halobench::bench {

/// The records of one case in one run.
struct Block {
  const Result* result;
  std::span<const Record> records;  ///< never empty

  [[nodiscard]] const CaseId& id() const { return records.front(); }
  [[nodiscard]] const std::optional<Machine>& machine() const { return result->context.machine; }
};

/// Runs of one config on one machine and build, which share a table.
struct Section {
  std::vector<const Result*> results;  ///< never empty
  std::vector<Block> blocks;

  [[nodiscard]] const Context& context() const { return results.front()->context; }
  [[nodiscard]] const TableStyle& style() const { return context().config.style; }
  [[nodiscard]] const std::string& label(const Record& record) const;

  /// The numbers of timed calls that its variants made.
  [[nodiscard]] std::set<std::int64_t> call_counts() const;
  [[nodiscard]] bool departs_from_published_calls() const;

  /// A section for each kind, as kinds have different columns.
  [[nodiscard]] std::vector<Section> by_kind() const;
};

/// They point into `results`.
std::vector<Section> group_into_sections(std::span<const Result> results);

/// False for a step of a sweep that failed before it could describe its machine.
bool has_started(const Context& context);

/// What can make two runs of one case differ, by name.
std::map<std::string, std::string> facts_of(const Context& context);

/// Whether two contexts are of one machine and build, or of one publication. Runs on the same
/// number of ranks must also have the same threads and GPUs.
bool is_same_source(const Context& a, const Context& b);

/// The columns that name a record, in a table that mixes kinds.
std::vector<std::string> name_headers();
std::vector<std::string> name_cells(const Record& record);

/// Such as "halo/small/fill on 4 ranks".
std::string full_name(const Record& record);

}  // namespace halobench::bench
