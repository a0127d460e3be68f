#include "core/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/process_memory.hpp"
#include "halobench/platform/vendor.hpp"
#include "suites/managed.hpp"
#include "suites/vectors/bench.hpp"

namespace halobench::bench {
namespace {

struct NamedDesign {
  const char* name;
  Origin origin;
  VectorDesign design;
  const char* help;
};

constexpr auto named_designs = std::to_array<NamedDesign>({
    {"mirrored", Origin::published, designs::mirrored, "A host and a device array, copied whole"},
    {"managed", Origin::published, designs::managed, "One managed array, filled by the device"},
    {"managed_mirrored", Origin::published, designs::managed_mirrored,
     "Mirrored, with a managed device side"},
    {"managed_advised", Origin::published, designs::managed_advised,
     "Managed, with small steps and arrays on the host"},
    {"managed_custom", Origin::published, designs::managed_custom,
     "Managed, unfilled and prefetched, with work placed by size"},
    {"pinned", Origin::published, designs::pinned, "Host memory that the device reads in place"},
    {"pooled", Origin::ours, designs::pooled,
     "Pooled and unfilled; copies only what changed; small steps on the host"},
});

/// The published rows change several of these at once.
struct Switch {
  const char* name;
  bool VectorDesign::* trait;
  const char* help;
};

constexpr auto switches = std::to_array<Switch>({
    {"fill", &VectorDesign::fills, "Overrides whether new vectors are zeroed"},
    {"advice", &VectorDesign::advises,
     "Overrides whether small managed vectors are advised to the host"},
    {"prefetch", &VectorDesign::prefetches, "Overrides whether managed vectors are prefetched"},
    {"by_size", &VectorDesign::places_by_size, "Overrides whether small steps run on the host"},
});

std::vector<Parameter> vectors_parameters() {
  std::vector<Parameter> parameters{{.name = "n_tri",
                                     .type = Type::integer,
                                     .default_value = 32'768,
                                     .help = "Triangles",
                                     .max = 1 << 28,
                                     .names_case = true},
                                    oversubscribe_parameter()};
  for (const Switch& one : switches) {
    parameters.push_back({.name = one.name,
                          .type = Type::boolean,
                          .default_value = nullptr,
                          .help = one.help,
                          .names_case = true});
  }
  return parameters;
}

class VectorsTrial final : public Trial {
 public:
  VectorsTrial(const VectorDesign& design, int n_tri, bool oversubscribes, std::uint64_t expected)
      : design_(design), bench_(design, n_tri, oversubscribes), expected_(expected) {}

  /// The first run is cold: no array has been pooled, nor freed to the system's allocator.
  Verdict check(bool /*may_repeat*/) override {
    release_freed_memory();
    const std::uint64_t checksum = run_on_input("cold_");
    Verdict verdict{format_digest(checksum), ""};
    if (checksum != expected_) verdict.fault = "its checksum is not " + format_digest(expected_);
    verdict.notes = {describe_migration()};
    if (!design_.crossovers && design_.places_by_size) {
      figures_["serial_crossover"] = bench_.crossovers().serial;
      if (is_gpu_build()) figures_["host_crossover"] = bench_.crossovers().host;
    }
    return verdict;
  }

  void call() override { bench_.run(); }
  void fence() override {}  // a call ends by reading its checksum
  bool is_data_sound() override { return run_on_input("warm_") == expected_; }

  Json figures() override {
    if (design_.pools) figures_["pool_over_peak"] = bench_.totals().pool_over_peak;
    return figures_;
  }

 private:
  std::uint64_t run_on_input(const std::string& prefix) {
    bench_.load_input();
    const VectorsBench::Totals before = bench_.totals();
    reset_peak_resident_bytes();
    const std::int64_t faults = page_faults();
    std::uint64_t checksum = 0;
    figures_[prefix + "seconds"] = time_once(Ranks(), [&] { checksum = bench_.run(); });
    figures_[prefix + "page_faults"] = page_faults() - faults;
    figures_[prefix + "peak_resident_bytes"] = peak_resident_bytes();
    figures_[prefix + "allocations"] = bench_.totals().allocations - before.allocations;
    figures_[prefix + "bytes_copied"] = bench_.totals().bytes_copied - before.bytes_copied;
    return checksum;
  }

  VectorDesign design_;
  VectorsBench bench_;
  std::uint64_t expected_;
  Json figures_ = Json::object();
};

class VectorsWorkload final : public Workload {
 public:
  VectorsWorkload(Json parameters, int ranks)
      : parameters_(std::move(parameters)),
        n_tri_(parameters_["n_tri"]),
        oversubscribes_(parameters_["oversubscribe"]),
        ranks_(ranks) {}

  [[nodiscard]] double least_bytes() const override { return 0; }

  Footprint footprint(const std::vector<const Variant*>& variants, int /*rank*/) override {
    // Two sets of records and the three appended vectors, each with its mirror.
    const std::int64_t on_a_side = std::int64_t{n_tri_} * (48 + 48 + 44);
    Footprint most{.values = std::int64_t{n_tri_} * 12};
    for (const Variant* variant : variants) {
      const VectorDesign design = design_of(*variant);
      const std::int64_t bytes = design.pools ? on_a_side * 3 / 2 : on_a_side;
      const bool takes_host =
          design.place == Place::pinned || (design.is_managed() && oversubscribes_);
      most.device_bytes = std::max(most.device_bytes, takes_host ? 0 : bytes);
      most.host_bytes = std::max(most.host_bytes, takes_host && design.mirror ? 2 * bytes : bytes);
    }
    return most;
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& /*support*/) const override {
    if (auto reason = one_device_skip_reason(ranks_)) return reason;
    return design_of(variant).is_managed() ? managed_memory_skip_reason() : std::nullopt;
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& /*ranks*/) override {
    if (!expected_) expected_ = VectorsBench::expected_checksum(n_tri_);
    return std::make_unique<VectorsTrial>(design_of(variant), n_tri_, oversubscribes_, *expected_);
  }

 private:
  [[nodiscard]] VectorDesign design_of(const Variant& variant) const {
    VectorDesign design =
        std::ranges::find(named_designs, variant.name, &NamedDesign::name)->design;
    for (const Switch& one : switches)
      design.*one.trait = parameters_.value(one.name, design.*one.trait);
    return design;
  }

  Json parameters_;
  int n_tri_;
  bool oversubscribes_;
  int ranks_;
  std::optional<std::uint64_t> expected_;
};

Suite vectors_suite() {
  Suite suite{
      .kind = "vectors",
      .help = "a mesh pipeline over vectors that the host and the device share",
      .parameters = vectors_parameters(),
      .variants = {},
      .make_workload =
          [](const Json& parameters, int ranks, InputFiles& /*files*/) {
            return std::make_unique<VectorsWorkload>(parameters, ranks);
          },
      .columns = {{"Cold", "cold_seconds", Unit::seconds},
                  {"Allocations, cold / warm", "cold_allocations", Unit::count, "warm_allocations"},
                  {"Copied, cold / warm", "cold_bytes_copied", Unit::bytes, "warm_bytes_copied"},
                  {"Page faults, cold / warm", "cold_page_faults", Unit::count, "warm_page_faults"},
                  {"Peak resident, cold / warm", "cold_peak_resident_bytes", Unit::bytes,
                   "warm_peak_resident_bytes"},
                  {"Pool / peak", "pool_over_peak", Unit::ratio},
                  {"Serial crossover", "serial_crossover", Unit::count},
                  {"Host crossover", "host_crossover", Unit::count}},
      .how_to_shrink = how_to_fit_managed("n_tri")};
  for (const NamedDesign& one : named_designs)
    suite.variants.push_back({one.name, one.origin, "vectors", one.help});
  return suite;
}

const bool is_registered = register_suite(vectors_suite());

}  // namespace
}  // namespace halobench::bench
