#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "config/table_style.hpp"
#include "core/json.hpp"

namespace halobench::bench {

/// The records of one case in one run.
struct Block {
  const Json* context;
  std::vector<const Json*> records;  ///< never empty

  [[nodiscard]] std::string kind() const { return records.front()->at("kind"); }
};

/// Runs of one config on one machine and build, which share a table.
struct Section {
  std::vector<const Json*> results;  ///< never empty
  std::vector<Block> blocks;
  TableStyle style;

  [[nodiscard]] const Json& context() const { return results.front()->at("context"); }
  /// Whether these are other people's figures.
  [[nodiscard]] bool is_published() const { return context().contains("published"); }
  [[nodiscard]] bool is_check_only() const { return context().value("check_only", false); }

  /// The numbers of timed calls that its variants made.
  [[nodiscard]] std::set<std::int64_t> call_counts() const {
    std::set<std::int64_t> counts;
    for (const Block& block : blocks) {
      for (const Json* record : block.records) {
        if (record->contains("calls")) counts.insert(record->at("calls").get<std::int64_t>());
      }
    }
    return counts;
  }

  [[nodiscard]] bool departs_from_published_calls() const {
    return style.published && style.published->calls &&
           call_counts() != std::set{*style.published->calls};
  }

  /// A section for each kind, as kinds have different columns.
  [[nodiscard]] std::vector<Section> by_kind() const {
    std::vector<Section> parts;
    for (const Block& block : blocks) {
      auto part = std::ranges::find(parts, block.kind(),
                                    [](const Section& one) { return one.blocks.front().kind(); });
      if (part == parts.end()) part = parts.insert(part, {results, {}, style});
      part->blocks.push_back(block);
    }
    return parts;
  }

  [[nodiscard]] std::string label(const Json& record) const {
    const auto found = style.labels.find(record.at("variant"));
    return found == style.labels.end() ? record.at("variant").get<std::string>() : found->second;
  }
};

/// False for a step of a sweep that failed before it could describe its machine.
inline bool has_started(const Json& context) {
  return context.contains("device") || context.contains("published");
}

/// Whether two contexts are of one machine and build, or of one publication.
inline bool is_same_source(const Json& a, const Json& b) {
  constexpr std::array keys{"published", "commit", "device", "backend",
                            "compiler",  "kokkos", "mpi",    "environment"};
  return std::ranges::all_of(
      keys, [&](const char* key) { return a.value(key, Json()) == b.value(key, Json()); });
}

inline std::vector<std::string> name_headers() {
  return {"Kind", "Case", "Variant", "Ranks"};
}

inline std::vector<std::string> name_cells(const Json& record) {
  return {record.at("kind"), record.at("case").at("name"), record.at("variant"),
          record.at("ranks").dump()};
}

inline double published_seconds_per_call(const Json& record) {
  return std::stod(record.at("printed").get<std::string>()) / record.at("calls").get<double>();
}

inline bool is_peer(const Json& record) {
  return record.value("origin", "") == "peer";
}

inline bool is_timed(const Json& record) {
  return record.contains("seconds_per_call");
}

inline double median_seconds(const Json& record) {
  return record.at("seconds_per_call").at("median");
}

}  // namespace halobench::bench
