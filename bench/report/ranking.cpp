// What leads a report: the total over a run's cases, and which settings are best.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/markdown.hpp"
#include "core/parameter_json.hpp"
#include "core/units.hpp"
#include "report/parts.hpp"
#include "report/standings.hpp"

namespace halobench::bench {
namespace {

using Row = Standings::Row;

constexpr std::size_t most_rows = 10;
constexpr std::size_t most_named_ties = 3;

/// Cases are timed one after another, so the machine's drift counts too: see docs/compare.md.
bool ties(const Row& slower, const Row& best) {
  constexpr double least_margin = 0.05;
  return std::log(slower.seconds / best.seconds) <=
         std::max(least_margin, slower.spread + best.spread);
}

std::string describe(const Standings& standings, const Row& row) {
  std::vector<std::string> words;
  for (const std::string& key : standings.keys) {
    if (!row.choice[key].is_null()) words.push_back(key + '=' + value_text(row.choice[key]));
  }
  return code_span(fmt::format("{}", fmt::join(words, " ")));
}

/// `sorted` starts with the best. `own` is the one that it is set against.
std::string write_verdict(const Standings& standings, const std::vector<const Row*>& sorted,
                          const Row& own, const std::string& own_name) {
  const Row& best = *sorted.front();
  std::string text = fmt::format("**Best for {}:** {}, at {}. ", escape(standings.title),
                                 describe(standings, best), format_seconds(best.seconds));
  if (std::ranges::any_of(sorted, &Row::was_busy))
    return text + "The machine was busy, so this is unresolved.";
  if (&best == &own) {
    text += fmt::format("That is {}.", own_name);
  } else if (ties(own, best)) {
    text +=
        fmt::format("It ties with {}, {}: no gain is settled.", own_name, describe(standings, own));
  } else {
    text += fmt::format("That is {} as fast as {}, {}.", format_ratio(own.seconds / best.seconds),
                        own_name, describe(standings, own));
  }
  std::vector<std::string> tied;
  for (const Row* row : sorted) {
    if (row != &best && row != &own && ties(*row, best)) tied.push_back(describe(standings, *row));
  }
  if (tied.size() > most_named_ties) {
    const std::size_t more = tied.size() - most_named_ties;
    tied.resize(most_named_ties);
    tied.push_back(fmt::format("{} more", more));
  }
  return tied.empty() ? text
                      : text + fmt::format(" Tied with the best: {}.", fmt::join(tied, ", "));
}

std::string render_standings(const Standings& standings, bool has_own_setting) {
  std::vector<const Row*> sorted;
  sorted.reserve(standings.rows.size());
  for (const Row& row : standings.rows) sorted.push_back(&row);
  std::ranges::stable_sort(sorted, {}, &Row::seconds);
  const Row& best = *sorted.front();
  const Row& own = standings.rows.front();

  MarkdownTable table{{"Place"}};
  table.headers.insert(table.headers.end(), standings.keys.begin(), standings.keys.end());
  table.headers.insert(table.headers.end(), {"Time", "Over the best", "Note"});
  for (std::size_t place = 0; place < sorted.size(); ++place) {
    const Row& row = *sorted[place];
    if (place >= most_rows && &row != &own) continue;
    auto& cells = table.rows.emplace_back(1, std::to_string(place + 1));
    for (const std::string& key : standings.keys)
      cells.push_back(row.choice[key].is_null() ? "any" : value_text(row.choice[key]));
    std::vector<std::string> notes;
    if (ties(row, best)) notes.emplace_back(&row == &best ? "best" : "ties");
    if (&row == &own) notes.emplace_back(has_own_setting ? "yours" : "first");
    cells.insert(cells.end(),
                 {format_seconds(row.seconds), format_ratio(row.seconds / best.seconds),
                  fmt::format("{}", fmt::join(notes, ", "))});
  }
  return write_verdict(standings, sorted, own,
                       has_own_setting ? "your own setting" : "the first setting") +
         "\n\n" + table.render() + '\n';
}

/// With the first setting on each rank count.
std::string render_totals(const std::vector<Standings>& all) {
  std::map<int, std::map<bool, const Row*>> by_ranks;
  for (const Standings& standings : all) {
    for (const Row& row : standings.rows)
      by_ranks[row.choice["ranks"]].try_emplace(standings.is_peer, &row);
  }
  std::string text;
  for (const auto& [ranks, sides] : by_ranks) {
    std::vector<std::string> times;
    for (const auto& [is_peer, row] : sides)
      times.push_back(format_seconds(row->seconds) + (is_peer ? " in AMReX" : " in halobench"));
    text += fmt::format("**Total on {}:** one call of each exchange takes {}",
                        format_count(ranks, "rank"), fmt::join(times, " and "));
    if (sides.size() == 2 && !sides.at(false)->was_busy && !sides.at(true)->was_busy)
      text += fmt::format(", or {} as long",
                          format_ratio(sides.at(true)->seconds / sides.at(false)->seconds));
    text += ".\n\n";
  }
  return text;
}

}  // namespace

std::string render_rankings(const Section& section) {
  const std::vector<Standings> all = find_standings(section);
  const bool is_whole = std::ranges::all_of(section.results, &Result::is_complete);
  if (section.style().has_total && !is_whole) return "";
  std::string text = section.style().has_total ? render_totals(all) : "";
  for (const Standings& standings : all) {
    if (standings.rows.size() > 1 && !standings.keys.empty() && standings.keys.front() != "ranks")
      text += render_standings(standings, !section.context().axes.empty());
  }
  return text;
}

}  // namespace halobench::bench
