#include "report/section.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "core/units.hpp"

namespace halobench::bench {
namespace {

bool can_share_table(const Context& a, const Context& b) {
  const auto job = [](const Context& one) {
    return std::tie(one.commit, one.overrides, one.axes, one.is_check_only, one.config.document);
  };
  return job(a) == job(b) && (!has_started(a) || !has_started(b) || is_same_source(a, b));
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
      return std::ranges::all_of(other.results, [&](const Result* member) {
        return can_share_table(member->context, result->context);
      });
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

std::map<std::string, std::string> facts_of(const Context& context) {
  std::map<std::string, std::string> facts{{"compiler", context.compiler},
                                           {"build_type", context.build_type},
                                           {"commit", context.commit},
                                           {"peer", context.peer}};
  if (const auto& machine = context.machine) {
    std::vector<std::string> variables;
    for (const auto& [name, value] : machine->environment)
      variables.push_back(fmt::format("{}={}", name, value));
    const auto list = [](const std::vector<std::string>& items) {
      return items.empty() ? "none" : fmt::format("{}", fmt::join(items, "; "));
    };
    facts.insert({{"device", machine->device},
                  {"backend", machine->backend},
                  {"gpus", std::to_string(machine->gpus)},
                  {"threads", std::to_string(machine->threads)},
                  {"kokkos", machine->kokkos},
                  {"mpi", machine->mpi},
                  {"gpu_aware_mpi", machine->gpu_aware_mpi},
                  {"environment", list(variables)},
                  {"warnings", list(machine->warnings)}});
  }
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

bool is_same_source(const Context& a, const Context& b) {
  const auto build = [](const Context& one) {
    return std::tie(one.published, one.commit, one.compiler, one.build_type, one.build_id);
  };
  // A file of 0.3.0 or earlier names the peer only if it ran.
  if (build(a) != build(b) || (a.peer != b.peer && !a.peer.empty() && !b.peer.empty()))
    return false;
  if (!a.machine || !b.machine) return !a.machine && !b.machine;
  const auto facts = [](const Machine& one) {
    return std::tie(one.device, one.backend, one.kokkos, one.mpi, one.gpu_aware_mpi,
                    one.environment);
  };
  const auto processors = [](const Machine& one) { return std::tie(one.gpus, one.threads); };
  return facts(*a.machine) == facts(*b.machine) &&
         (a.ranks != b.ranks || processors(*a.machine) == processors(*b.machine));
}

std::vector<std::string> name_headers() {
  return {"Kind", "Case", "Variant", "Ranks"};
}

std::vector<std::string> name_cells(const Record& record) {
  return {record.kind, record.case_name, record.variant, std::to_string(record.ranks)};
}

std::string full_name(const Record& record) {
  return id_of(record) + " on " + format_count(record.ranks, "rank");
}

}  // namespace halobench::bench
