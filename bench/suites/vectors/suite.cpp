// The kind `vectors`: a mesh pipeline over vectors that the host and the device share.
#include <algorithm>
#include <array>

#include "core/process_memory.hpp"
#include "core/units.hpp"
#include "suites/managed.hpp"
#include "suites/vectors/pipeline.hpp"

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
  using Trait = bool VectorDesign::*;

  const char* name;
  Trait trait;
  const char* help;
};

constexpr auto switches = std::to_array<Switch>({
    {"fill", &VectorDesign::fills, "Overrides whether new vectors are zeroed"},
    {"advice", &VectorDesign::advises,
     "Overrides whether small managed vectors are advised to the host"},
    {"prefetch", &VectorDesign::prefetches, "Overrides whether managed vectors are prefetched"},
    {"by_size", &VectorDesign::places_by_size, "Overrides whether small steps run on the host"},
});

VectorDesign design_of(const Workload& workload, const Variant& variant) {
  VectorDesign design = named_designs.at(variant.number).design;
  for (const Switch& one : switches)
    design.*one.trait = workload.find<bool>(one.name).value_or(design.*one.trait);
  return design;
}

struct Reference {
  explicit Reference(int n_tri) : checksum(pipeline::reference_checksum(n_tri)) {}

  std::uint64_t checksum;
};

class PipelineRun {
 public:
  PipelineRun(Workload& workload, const VectorDesign& design)
      : design_(design),
        n_tri_(workload.get<int>("n_tri")),
        expected_(workload.shared<Reference>(n_tri_).checksum),
        heap_(ExecutionSpace(),
              workload.get<bool>("oversubscribe") ? Heap::unlimited : Heap::free_device_bytes()),
        space_(heap_, design) {}

  void load_input() {
    records_ = Vector<pipeline::Record>(space_);  // frees the old ones first
    records_ = pipeline::make_input(space_, n_tri_);
  }

  /// Returns the checksum. Complete when it returns.
  std::uint64_t run() { return pipeline::run(space_, records_); }

  /// The first run is cold: no array has been pooled, nor freed to the system's allocator.
  Verdict check() {
    release_freed_memory();
    Verdict verdict{.digest = run_on_input("cold_"), .notes = {describe_migration()}};
    if (verdict.digest != expected_)
      verdict.fault = "its checksum is not " + format_digest(expected_);
    if (!design_.crossovers && design_.places_by_size) {
      figures_.set("serial_crossover", space_.crossovers().serial);
      if (on_gpu) figures_.set("host_crossover", space_.crossovers().host);
    }
    return verdict;
  }

  bool is_right_when_warm() { return run_on_input("warm_") == expected_; }

  Values figures() {
    if (!design_.pools) return figures_;
    double most = 0;
    for (const Side side : {Side::host, Side::device}) {
      const Pool& pool = space_.pool(side);
      const auto peak = static_cast<double>(std::max<std::int64_t>(pool.peak_bytes_in_use(), 1));
      most = std::max(most, static_cast<double>(pool.held_bytes()) / peak);
    }
    figures_.set("pool_over_peak", most);
    return figures_;
  }

 private:
  std::uint64_t run_on_input(const std::string& prefix) {
    load_input();
    const auto before = heap_.traffic();
    reset_peak_resident_bytes();
    const std::int64_t faults = page_faults();
    std::uint64_t checksum = 0;
    figures_.set(prefix + "seconds", time_once(Ranks(), [&] { checksum = run(); }));
    figures_.set(prefix + "page_faults", page_faults() - faults);
    figures_.set(prefix + "peak_resident_bytes", peak_resident_bytes());
    figures_.set(prefix + "allocations", heap_.traffic().allocations - before.allocations);
    figures_.set(prefix + "bytes_copied", heap_.traffic().bytes_copied - before.bytes_copied);
    return checksum;
  }

  VectorDesign design_;
  int n_tri_;
  std::uint64_t expected_;
  Heap heap_;
  VectorSpace space_;
  Vector<pipeline::Record> records_{space_};
  Values figures_;
};

Trial set_up(Workload& workload, const Variant& variant, const Ranks& /*ranks*/) {
  const auto run = std::make_shared<PipelineRun>(workload, design_of(workload, variant));
  const auto reset = [run] {
    run->load_input();
    return unlimited_calls;
  };
  return {.work = {[run] { run->run(); }, no_fence, reset},
          .check = [run] { return run->check(); },
          .is_data_sound = [run] { return run->is_right_when_warm(); },
          .figures = [run] { return run->figures(); }};
}

Footprint footprint(Workload& workload, const Variants& variants, int /*rank*/) {
  const auto n_tri = workload.get<std::int64_t>("n_tri");
  // Two sets of records and the three appended vectors, each with its mirror.
  const std::int64_t on_a_side = n_tri * (48 + 48 + 44);
  Footprint most{.values = n_tri * 12};
  for (const Variant* variant : variants) {
    const VectorDesign design = design_of(workload, *variant);
    const std::int64_t bytes = design.pools ? on_a_side * 3 / 2 : on_a_side;
    const bool takes_host = design.place == Place::pinned ||
                            (design.is_managed() && workload.get<bool>("oversubscribe"));
    most.device_bytes = std::max(most.device_bytes, takes_host ? 0 : bytes);
    most.host_bytes = std::max(most.host_bytes, takes_host && design.mirror ? 2 * bytes : bytes);
  }
  return most;
}

SkipReason skip_reason(Workload& workload, const Variant& variant,
                       const TransportSupport& /*support*/) {
  return managed_memory_skip_reason(design_of(workload, variant).is_managed());
}

Suite vectors_suite() {
  Suite suite{
      .kind = "vectors",
      .help = "a mesh pipeline over vectors that the host and the device share",
      .parameters = {Parameter{"n_tri", Type::integer, 32'768, "Triangles", 0, 1 << 28}.naming(),
                     oversubscribe_parameter()},
      .variants = {},
      .set_up = set_up,
      .least_bytes = [](Workload& /*workload*/) { return 0; },  // some designs use only the host's
      .footprint = footprint,
      .skip_reason = skip_reason,
      .is_for_one_rank = true,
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
  for (const Switch& one : switches)
    suite.parameters.push_back(Parameter{one.name, Type::boolean, {}, one.help}.naming());
  for (const NamedDesign& one : named_designs)
    suite.variants.push_back({one.name, one.help, one.origin});
  return suite;
}

const bool is_registered = register_suite(vectors_suite());

}  // namespace
}  // namespace halobench::bench
