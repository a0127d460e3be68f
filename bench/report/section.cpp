#include "report/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/units.hpp"

namespace halobench::bench {
namespace {

bool can_share_table(const Context& a, const Context& b) {
  const auto job = [](const Context& one) {
    return std::tie(one.commit, one.overrides, one.is_check_only, one.config.document);
  };
  return job(a) == job(b) && (!has_started(b) || is_same_source(a, b));
}

void append_blocks(const Result& result, std::vector<Block>& blocks) {
  for (auto first = result.records.begin(); first != result.records.end();) {
    const auto end = std::find_if(first, result.records.end(), [&](const Record& record) {
      return record.case_number != first->case_number;
    });
    blocks.push_back({&result, {first, end}});
    first = end;
  }
}

}  // namespace

const Record* Block::baseline_of(const Record& record, bool among_peers) const {
  if (!record.timed || record.is_peer()) return nullptr;
  const auto found = std::ranges::find_if(records, [&](const Record& other) {
    return other.timed && other.is_peer() == among_peers && other.family == record.family;
  });
  return found == records.end() || &*found == &record ? nullptr : &*found;
}

const std::string& Section::label(const Record& record) const {
  const auto found = style().labels.find(record.variant);
  return found == style().labels.end() ? record.variant : found->second;
}

std::set<std::int64_t> Section::call_counts() const {
  std::set<std::int64_t> counts;
  for (const Block& block : blocks) {
    for (const Record& record : block.records) {
      if (record.calls) counts.insert(*record.calls);
    }
  }
  return counts;
}

bool Section::departs_from_published_calls() const {
  const auto& published = style().published;
  return published && published->calls && call_counts() != std::set{*published->calls};
}

std::vector<Section> Section::by_kind() const {
  std::vector<Section> parts;
  for (const Block& block : blocks) {
    auto part = std::ranges::find(parts, block.id().kind,
                                  [](const Section& one) { return one.blocks.front().id().kind; });
    if (part == parts.end()) part = parts.insert(part, {results, {}});
    part->blocks.push_back(block);
  }
  return parts;
}

std::vector<Section> group_into_sections(std::span<const Result> results) {
  std::vector<const Result*> ordered;
  for (const Result& result : results) ordered.push_back(&result);
  std::ranges::stable_partition(ordered,
                                [](const Result* one) { return has_started(one->context); });
  std::vector<Section> sections;
  for (const Result* result : ordered) {
    auto section = std::ranges::find_if(sections, [&](const Section& other) {
      return can_share_table(other.context(), result->context);
    });
    if (section == sections.end()) section = sections.emplace(section);
    section->results.push_back(result);
    append_blocks(*result, section->blocks);
  }
  for (Section& section : sections) {
    std::ranges::stable_sort(section.blocks, {}, [](const Block& block) {
      return std::pair(block.id().series.value_or(block.id().case_number), block.id().ranks);
    });
    std::ranges::stable_sort(section.results, {},
                             [](const Result* result) { return result->context.ranks; });
  }
  return sections;
}

bool has_started(const Context& context) {
  return context.machine || context.is_published();
}

bool is_same_source(const Context& a, const Context& b) {
  if (a.published != b.published || a.commit != b.commit || a.compiler != b.compiler) return false;
  if (!a.machine || !b.machine) return !a.machine && !b.machine;
  const auto facts = [](const Machine& one) {
    return std::tie(one.device, one.backend, one.kokkos, one.mpi, one.environment);
  };
  return facts(*a.machine) == facts(*b.machine);
}

std::vector<std::string> name_headers() {
  return {"Kind", "Case", "Variant", "Ranks"};
}

std::vector<std::string> name_cells(const Record& record) {
  return {record.kind, record.case_name, record.variant, std::to_string(record.ranks)};
}

std::string full_name(const Record& record) {
  return fmt::format("{}/{}/{} on {}", record.kind, record.case_name, record.variant,
                     format_count(record.ranks, "rank"));
}

}  // namespace halobench::bench
