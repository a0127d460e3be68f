#include "report/standings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/statistics.hpp"

namespace halobench::bench {
namespace {

using Keys = std::set<std::string>;

/// The records of one variant on one problem.
struct Series {
  std::string problem;
  std::string name;
  std::vector<const Record*> records;
  Keys varying{};

  [[nodiscard]] const Record& first() const { return *records.front(); }
};

bool has_time(const Record& record) {
  return record.timed && !record.is_wrong_peer() && !record.is_published();
}

Json value_of(const Record& record, const std::string& key) {
  if (key == "ranks") return record.ranks;
  if (!record.settings.contains(key)) return "default";
  return record.settings[key].is_null() ? Json() : record.parameters.value(key, Json());
}

std::string name_without(const std::string& name, const Keys& keys) {
  std::vector<std::string> kept;
  std::istringstream words(name);
  for (std::string word; words >> word;) {
    if (word.find('=') == std::string::npos || !keys.contains(word.substr(0, word.find('='))))
      kept.push_back(word);
  }
  return fmt::format("{}", fmt::join(kept, " "));
}

void note_varying(const Keys& settings, Series& part) {
  for (const std::string& key : settings) {
    std::set<std::string> values;
    for (const Record* record : part.records) {
      if (const Json value = value_of(*record, key); !value.is_null())
        values.insert(one_line(value));
    }
    if (values.size() > 1) part.varying.insert(key);
  }
}

std::vector<Series> find_series(const Section& section) {
  Keys settings{"ranks"};
  for (const Block& block : section.blocks) {
    for (const auto& item : block.records.front().settings.items()) settings.insert(item.key());
  }
  std::vector<Series> parts;
  std::map<std::string, std::size_t> places;
  for (const Block& block : section.blocks) {
    const CaseId& id = block.id();
    Json rest = id.parameters;
    for (const std::string& key : settings) rest.erase(key);
    for (const std::string& key : block.result->kinds.at(id.kind).sampling_parameters)
      rest.erase(key);
    // Under scaling, each rank count is a problem of its own.
    const std::string name = name_without(id.case_name, settings) +
                             (id.series ? fmt::format(" ranks={}", id.ranks) : "");
    const std::string problem = id.kind + '/' + name + one_line(rest);
    for (const Record& record : block.records) {
      if (record.status == Status::skipped) continue;
      const auto [place, is_new] = places.try_emplace(problem + record.variant, parts.size());
      if (is_new) parts.push_back({problem, name, {}});
      parts[place->second].records.push_back(&record);
    }
  }
  for (Series& part : parts) note_varying(settings, part);
  return parts;
}

Json choice_of(const Record& record, const Keys& keys) {
  Json choice{{"ranks", record.ranks}};
  for (const std::string& key : keys) choice[key] = value_of(record, key);
  return choice;
}

/// A part's timed records, by the choice that each stands for.
class SeriesTimes {
 public:
  explicit SeriesTimes(const Series& part) : keys_(part.varying) {
    for (const Record* record : part.records) {
      if (has_time(*record)) by_choice_[one_line(choice_of(*record, keys_))].push_back(record);
    }
  }

  /// Adds the part's time under `row.choice`, and returns its settings as they acted; or nothing if
  /// it has no such time. Repeated runs count as their median.
  std::string add_to(Standings::Row& row) const {
    Json own{{"ranks", row.choice["ranks"]}};
    for (const std::string& key : keys_) own[key] = row.choice[key];
    const auto found = by_choice_.find(one_line(own));
    if (found == by_choice_.end()) return "";
    std::vector<double> times;
    for (const Record* record : found->second) {
      times.push_back(record->median());
      row.was_busy = row.was_busy || (record->timed && record->timed->was_busy);
    }
    const Record& first = *found->second.front();
    const double seconds = summarize(times).median;
    const double spread = first.timed ? first.timed->per_call.spread : 0;
    row.spread = (row.spread * row.seconds + spread * seconds) / (row.seconds + seconds);
    row.seconds += seconds;
    for (const std::string& key : keys_) own[key] = first.settings.value(key, own[key]);
    return one_line(own);
  }

 private:
  Keys keys_;
  std::map<std::string, std::vector<const Record*>> by_choice_;
};

/// A row needs a time for every part.
Standings add_up(std::string title, const std::vector<const Series*>& parts) {
  Keys keys;
  std::vector<SeriesTimes> times;
  for (const Series* part : parts) {
    keys.insert(part->varying.begin(), part->varying.end());
    times.emplace_back(*part);
  }
  Standings standings{
      std::move(title), parts.front()->first().is_peer(), {keys.begin(), keys.end()}, {}};
  std::ranges::stable_partition(standings.keys,
                                [](const std::string& key) { return key != "ranks"; });
  const auto leader = std::ranges::find(parts, keys, &Series::varying);
  if (leader == parts.end()) return standings;
  std::set<std::vector<std::string>> seen;
  for (const Record* record : (*leader)->records) {
    Standings::Row row{choice_of(*record, keys)};
    std::vector<std::string> acting;
    acting.reserve(times.size());
    for (const SeriesTimes& part : times) acting.push_back(part.add_to(row));
    if (std::ranges::count(acting, "") == 0 && seen.insert(acting).second)
      standings.rows.push_back(row);
  }
  return standings;
}

/// For each job on each problem: the peer's first variant; or our own, and failing that the first.
std::vector<const Series*> one_for_each_job(const std::vector<Series>& parts, bool of_peer) {
  std::map<std::string, const Series*> chosen;
  for (const Series& part : parts) {
    const Record& record = part.first();
    if (record.is_peer() != of_peer) continue;
    const Series*& held = chosen[part.problem + record.family + record.job];
    if (held == nullptr || (record.origin == Origin::ours && held->first().origin != Origin::ours))
      held = &part;
  }
  std::vector<const Series*> all;
  all.reserve(chosen.size());
  for (const auto& [job, part] : chosen) all.push_back(part);
  return all;
}

}  // namespace

std::vector<Standings> find_standings(const Section& section) {
  const std::vector<Series> parts = find_series(section);
  std::vector<Standings> all;
  if (!section.style().has_total) {
    for (const Series& part : parts) {
      if (part.varying.empty()) continue;
      all.push_back(add_up(
          section.label(part.first()) + (part.name.empty() ? "" : " on " + part.name), {&part}));
    }
    return all;
  }
  const auto ours = one_for_each_job(parts, false);
  const auto peers = one_for_each_job(parts, true);
  if (!ours.empty()) all.push_back(add_up("halobench's total", ours));
  if (!peers.empty() && peers.size() >= ours.size()) all.push_back(add_up("AMReX's total", peers));
  return all;
}

}  // namespace halobench::bench
