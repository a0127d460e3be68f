#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/suite.hpp"
#include "halobench/input_error.hpp"
#include "suites/agents/population.hpp"
#include "suites/managed.hpp"

namespace halobench::bench {
namespace {

// Each list is in the order of its enum.
const std::vector<std::string> bin_keys{"home", "work", "random"};
const std::vector<Variant> binning_methods{
    {"serial", Origin::published, "binning", "A counting sort on the host, with copies"},
    {"ticket", Origin::published, "binning",
     "Atomic tickets, a scan and a scatter; the order in a bin varies", false},
    {"stable", Origin::ours, "binning", "Parallel, in exactly the serial order"}};
const std::vector<Variant> assignment_methods{
    {"managed_serial", Origin::published, "assignment", "The serial loop on managed memory"},
    {"copy_serial", Origin::published, "assignment", "The serial loop on copies"},
    {"racy", Origin::published, "assignment",
     "A thread for each agent, with plain counters; overfills schools", false},
    {"ticket", Origin::published, "assignment",
     "A thread for each agent, with atomic tickets; who teaches varies", false},
    {"exact", Origin::ours, "assignment",
     "Parallel, on device memory, with exactly the serial result"}};

constexpr int agents_per_community = 2000;

std::vector<Parameter> with_population(std::vector<Parameter> own) {
  own.insert(own.begin(), {{.name = "communities",
                            .type = Type::integer,
                            .default_value = 1000,
                            .help = "Bins, each with its schools",
                            .min = 1,
                            .max = max_bins,
                            .names_case = true},
                           {.name = "agents",
                            .type = Type::integer,
                            .default_value = nullptr,
                            .help = "In all; without it, 2000 for each community",
                            .max = max_binned_items,
                            .names_case = true},
                           repeats_parameter(5)});
  return own;
}

Population read_population(const Json& parameters) {
  const int communities = parameters["communities"];
  const std::int64_t agents =
      parameters.value("agents", std::int64_t{communities} * agents_per_community);
  if (agents > max_binned_items) {
    throw InputError(fmt::format("communities: they make over {} agents; use fewer, or give agents",
                                 max_binned_items));
  }
  return {communities, static_cast<int>(agents)};
}

class AgentTrial final : public Trial {
 public:
  AgentTrial(std::unique_ptr<AgentMethod> method, const Variant& variant, int repeats,
             double useful_bytes)
      : method_(std::move(method)),
        variant_(variant),
        repeats_(repeats),
        useful_bytes_(useful_bytes) {}

  Verdict check(bool may_repeat) override {
    std::set<std::uint64_t> digests;
    AgentOutcome worst;
    for (int repeat = 0; repeat < (may_repeat ? repeats_ : 1) && worst.fault.empty(); ++repeat) {
      const AgentOutcome outcome = inspect();
      digests.insert(outcome.digest);
      worst = {outcome.digest, outcome.fault,
               std::max(worst.agents_that_differ, outcome.agents_that_differ),
               std::max(worst.picks_that_differ, outcome.picks_that_differ),
               std::max(worst.quota_excess, outcome.quota_excess)};
    }
    Verdict verdict{
        format_digest(worst.digest),
        worst.fault,
        useful_bytes_,
        {{"agents_that_differ", worst.agents_that_differ}, {"distinct_results", digests.size()}}};
    if (variant_.family == "binning") {
      verdict.figures["picks_that_differ"] = worst.picks_that_differ;
    } else {
      verdict.figures["quota_excess"] = worst.quota_excess;
    }
    if (worst.agents_that_differ > 0) verdict.finding = describe_difference(worst);
    if (variant_.name == "managed_serial") verdict.notes = {describe_migration()};
    return verdict;
  }

  void call() override { method_->run(); }
  void fence() override {}  // a call ends with its own
  bool is_data_sound() override { return inspect().fault.empty(); }
  Json figures() override { return Json::object(); }

 private:
  static std::string describe_difference(const AgentOutcome& outcome) {
    const std::string differ = fmt::format("{} agents are not where the serial loop puts them",
                                           outcome.agents_that_differ);
    return outcome.quota_excess == 0 ? differ
                                     : fmt::format("{}, and schools have {} teachers too many",
                                                   differ, outcome.quota_excess);
  }

  /// A difference that the variant is known for is its finding. Any other is a fault.
  AgentOutcome inspect() {
    AgentOutcome outcome = method_->run_and_inspect();
    const bool is_known =
        variant_.name == "racy" || (variant_.name == "ticket" && outcome.quota_excess == 0);
    if (outcome.fault.empty() && outcome.agents_that_differ > 0 && !is_known)
      outcome.fault = describe_difference(outcome);
    return outcome;
  }

  std::unique_ptr<AgentMethod> method_;
  const Variant& variant_;
  int repeats_;
  double useful_bytes_;
};

/// Bytes for each agent.
struct Costs {
  int useful;
  int device;  ///< with the most demanding workspace
  int host;    ///< for the check
};

class AgentWorkload final : public Workload {
 public:
  using MakeBench = std::function<std::unique_ptr<AgentBench>(const Population&)>;

  AgentWorkload(const Json& parameters, int ranks, const std::vector<Variant>& methods,
                const Costs& costs, MakeBench make_bench)
      : population_(read_population(parameters)),
        repeats_(parameters["repeats"]),
        oversubscribes_(parameters.value("oversubscribe", false)),
        ranks_(ranks),
        methods_(methods),
        costs_(costs),
        make_bench_(std::move(make_bench)) {}

  [[nodiscard]] double least_bytes() const override { return 0; }

  Footprint footprint(const std::vector<const Variant*>& variants, int /*rank*/) override {
    constexpr int bytes_per_community = 48;
    const std::int64_t agents = population_.agents;
    const std::int64_t of_communities = std::int64_t{population_.communities} * bytes_per_community;
    const std::int64_t arrays = agents * costs_.device + of_communities;
    const bool spills = oversubscribes_ && std::ranges::all_of(variants, is_managed);
    return {.device_bytes = spills ? 0 : arrays,
            .host_bytes = agents * costs_.host + of_communities + (spills ? arrays : 0),
            .staging_bytes = 2 * agents * costs_.useful,
            .values = agents};
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& /*support*/) const override {
    if (auto reason = one_device_skip_reason(ranks_)) return reason;
    return is_managed(&variant) ? managed_memory_skip_reason() : std::nullopt;
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& /*ranks*/) override {
    if (!bench_) bench_ = make_bench_(population_);
    return std::make_unique<AgentTrial>(bench_->make_method(variant_of<int>(methods_, variant)),
                                        variant, repeats_,
                                        1.0 * population_.agents * costs_.useful);
  }

 private:
  static bool is_managed(const Variant* variant) { return variant->name == "managed_serial"; }

  Population population_;
  int repeats_;
  bool oversubscribes_;
  int ranks_;
  const std::vector<Variant>& methods_;
  Costs costs_;
  MakeBench make_bench_;
  std::unique_ptr<AgentBench> bench_;
};

const FigureColumn agents_that_differ{"Agents that differ", "agents_that_differ", Unit::count};
const FigureColumn distinct_results{"Distinct results", "distinct_results", Unit::count};

const bool is_binning_registered = register_suite(
    {.kind = "binning",
     .help = "grouping agents by community",
     .parameters = with_population({{.name = "key",
                                     .type = Type::choice,
                                     .default_value = "home",
                                     .help = "The community that an agent is binned by",
                                     .choices = bin_keys}}),
     .variants = binning_methods,
     .make_workload =
         [](const Json& parameters, int ranks, InputFiles& /*files*/) {
           const auto key = choice_of<BinKey>(bin_keys, parameters["key"]);
           return std::make_unique<AgentWorkload>(
               parameters, ranks, binning_methods, Costs{8, 29, 4},
               [key](const Population& all) { return make_binning_bench(all, key); });
         },
     .columns = {agents_that_differ,
                 {"Picks that differ", "picks_that_differ", Unit::count},
                 distinct_results},
     .how_to_shrink = "lower communities or agents"});

const bool is_assignment_registered = register_suite(
    {.kind = "assignment",
     .help = "giving teachers to schools, in a loop whose order matters",
     .parameters = with_population(
         {{"max_quota", Type::integer, 7, "Caps each school's places, which are 3 to 7", 0, 7},
          oversubscribe_parameter()}),
     .variants = assignment_methods,
     .make_workload =
         [](const Json& parameters, int ranks, InputFiles& /*files*/) {
           return std::make_unique<AgentWorkload>(
               parameters, ranks, assignment_methods, Costs{16, 45, 9},
               [parameters](const Population& all) {
                 return make_assignment_bench(all, parameters["max_quota"],
                                              parameters["oversubscribe"]);
               });
         },
     .columns = {{"Quota excess", "quota_excess", Unit::count},
                 agents_that_differ,
                 distinct_results},
     .how_to_shrink = how_to_fit_managed("communities or agents")});

}  // namespace
}  // namespace halobench::bench
