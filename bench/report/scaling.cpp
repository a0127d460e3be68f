#include "report/scaling.hpp"

#include <map>
#include <utility>

#include "core/units.hpp"

namespace halobench::bench {
namespace {

/// Ranks that share a GPU, or split a CPU's cores, add no hardware.
double processors(const Json& context) {
  const double gpus = context.at("gpus");
  return gpus > 0 ? gpus : context.at("ranks").get<double>() * context.at("threads").get<double>();
}

/// The processor time for one rank's share of a weak series, or for the whole of a strong one.
double cost(const Block& block, const Json& record) {
  const double work = record.at("case").at("scaling") == "weak" ? record.at("ranks").get<int>() : 1;
  return median_seconds(record) * processors(*block.context) / work;
}

bool has_efficiency(const Json& record) {
  return record.contains("series") && is_timed(record);
}

std::pair<int, std::string> series_of(const Json& record) {
  return {record.at("series"), record.at("variant")};
}

}  // namespace

Column efficiency_column(const Section& section) {
  std::map<std::pair<int, std::string>, double> first_costs;
  for (const Block& block : section.blocks) {  // by rising rank count within a series
    for (const Json* record : block.records) {
      if (has_efficiency(*record))
        first_costs.try_emplace(series_of(*record), cost(block, *record));
    }
  }
  return {"Efficiency", [first_costs](const Block& block, const Json& record) -> std::string {
            if (!has_efficiency(record)) return "";
            return format_percent(first_costs.at(series_of(record)) / cost(block, record));
          }};
}

}  // namespace halobench::bench
