#include "core/registry.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace halobench::bench {
namespace {

std::list<Suite>& registry() {
  static std::list<Suite> all;
  return all;
}

std::vector<Parameter> common_parameters() {
  return {
      {"ranks", Type::integer, {}, "Run only on this many ranks; a list is an axis", 1, max_ranks},
      Parameter{"scaling",
                Type::choice,
                {},
                "Show parallel efficiency; under weak, the size is that of one rank",
                0,
                0,
                {"strong", "weak"}}
          .naming(),
      Parameter{
          "calls", Type::integer, {}, "Timed calls; without it, enough for a steady median", 1, 1e7}
          .affecting(Affects::sampling),
      Parameter{"max_seconds", Type::number, 1, "Time limit for sampling a variant without calls",
                0.001, 3600}
          .affecting(Affects::sampling),
      {"batch", Type::integer, 1, "Calls before each fence", 1, 1e6},
      choice("cache", "Cold evicts the caches before each batch", {"warm", "cold"})};
}

void require_free(bool is_free, const std::string& kind, const std::string& name) {
  if (!is_free) throw std::logic_error("kind " + kind + ": the name " + name + " is taken");
}

void fill_in_functions(Suite& suite) {
  if (!suite.footprint) {
    suite.footprint = [least_bytes = suite.least_bytes](Workload& workload, const Variants&, int) {
      return Footprint{static_cast<std::int64_t>(least_bytes(workload) / workload.ranks)};
    };
  }
  suite.skip_reason = [own = suite.skip_reason, is_for_one_rank = suite.is_for_one_rank](
                          Workload& workload, const Variant& variant,
                          const TransportSupport& support) -> SkipReason {
    if (is_for_one_rank && workload.ranks > 1)
      return "this kind uses one device; run it on one rank";
    return own ? own(workload, variant, support) : std::nullopt;
  };
}

}  // namespace

bool register_suite(Suite suite) {
  const std::string kind = suite.kind;
  require_free(std::ranges::count(registry(), kind, &Suite::kind) == 0, kind, kind);
  std::ranges::move(common_parameters(), std::back_inserter(suite.parameters));
  std::set<std::string> keys{"kind", "cases", "name", "variants", "axes", "digests", "targets"};
  for (const Parameter& parameter : suite.parameters)
    require_free(keys.insert(parameter.name).second, kind, parameter.name);
  fill_in_functions(suite);
  const std::vector<Variant> variants = std::exchange(suite.variants, {});
  registry().push_back(std::move(suite));
  registry().sort([](const Suite& a, const Suite& b) { return a.kind < b.kind; });
  for (const Variant& variant : variants) add_variant(kind, variant);
  return true;
}

void add_variant(const std::string& kind, Variant variant) {
  auto& variants = std::ranges::find(registry(), kind, &Suite::kind)->variants;
  require_free(std::ranges::count(variants, variant.name, &Variant::name) == 0, kind, variant.name);
  if (variant.family.empty()) variant.family = kind;
  variant.number = static_cast<int>(variants.size());
  variants.push_back(std::move(variant));
}

const std::list<Suite>& suites() {
  return registry();
}

}  // namespace halobench::bench
