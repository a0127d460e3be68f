// The kind `halo`: its variants, and how any fill or sum is checked.
#include <cmath>

#include "core/registry.hpp"
#include "halobench/platform/vendor.hpp"
#include "suites/field_costs.hpp"
#include "suites/halo/amrex_peer.hpp"
#include "suites/halo/case.hpp"
#include "suites/halo/from_files.hpp"
#include "suites/halo/oracle.hpp"
#include "suites/halo/variant.hpp"

namespace halobench::bench {
namespace {

/// In the order of the suite's variants.
std::vector<HaloVariant>& halo_variants() {
  static std::vector<HaloVariant> all;
  return all;
}

/// Any variant's exchange, with the oracle that loads and checks its field.
class CheckedExchange {
 public:
  CheckedExchange(const HaloVariant& variant, const HaloSetup& setup, double& most_copies)
      : exchange(variant.set_up(setup)),
        oracle(setup.fields, exchange),
        method_(setup.options.method),
        ranks_(setup.ranks),
        is_nodal_(std::ranges::any_of(
            setup.fields,
            [](const HaloField& field) { return field.shape.options().nodal != Flags3{}; })),
        sums_into_ghosts_(std::ranges::any_of(
            setup.fields, [](const HaloField& field) { return field.dst_nghost != Index3{}; })),
        spare_exponent_(setup.shape.options().precision == Precision::float64 ? 1000 : 120),
        is_peer_(variant.origin == Origin::peer),
        is_once_(setup.workload.is_once),
        most_copies_(most_copies) {}

  Verdict check() {
    const bool is_fill = !is_sum(method_);
    Verdict verdict = check_on(is_fill ? Input::by_position : Input::by_copy);
    if (is_once_ || !verdict.fault.empty()) return verdict;
    // The digest's input cannot tell the copies of a shared node apart, nor the order of a sum.
    // A peer may take a shared node from any box that has it.
    if (is_fill && is_nodal_ && !is_peer_) {
      verdict.fault = check_on(Input::by_copy).fault;
    } else if (method_ == HaloMethod::sum_gather) {
      verdict.fault = check_on(Input::inexact).fault;
    }
    return verdict;
  }

  [[nodiscard]] std::int64_t reload() const {
    oracle.load(Input::positive);
    // Values grow by a factor only where one sum's targets are another's sources.
    const bool compounds = is_sum(method_) && most_copies_ > 1 && (is_nodal_ || sums_into_ghosts_);
    return compounds ? static_cast<std::int64_t>(spare_exponent_ / std::log2(most_copies_))
                     : unlimited_calls;
  }

  Exchange exchange;
  Oracle oracle;

 private:
  /// The fault is the same on all ranks.
  Verdict check_on(Input input) {
    oracle.load(input);
    exchange.call();
    exchange.fence();
    const Findings findings = oracle.check(input, method_);
    most_copies_ = std::max(most_copies_, ranks_.max(findings.most_copies));
    const std::uint64_t wrong = ranks_.sum(findings.wrong_values);
    const std::string example = ranks_.first(findings.example);
    return {.digest = findings.digest,
            .fault = wrong == 0 ? "" : "wrong values: " + std::to_string(wrong) + "; " + example,
            .useful_bytes = findings.useful_bytes,
            .figures = exchange.description,
            .peer = exchange.peer};
  }

  HaloMethod method_;
  const Ranks& ranks_;
  bool is_nodal_;
  bool sums_into_ghosts_;
  double spare_exponent_;  ///< of two, by which the timed calls may let a value grow
  bool is_peer_;
  bool is_once_;
  double& most_copies_;
};

HaloCase& case_of(Workload& workload) {
  return workload.shared<HaloCase>(workload);
}

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  HaloCase& halo = case_of(workload);
  const HaloVariant& chosen = halo_variants().at(variant.number);
  const std::vector<HaloField> fields = halo.fields_for(ranks.rank());
  const FieldShape shape = fields.front().shape;
  const auto checked = std::make_shared<CheckedExchange>(
      chosen, HaloSetup{workload, shape, halo.options_for(chosen.method), ranks, fields},
      halo.most_copies);
  const Exchange& exchange = checked->exchange;
  const auto check = [checked, shape, &halo, &workload, &ranks] {
    Verdict verdict = checked->check();
    verdict.notes = note_idle_ranks(shape, ranks);
    if (workload.lookup("boxes_file") != nullptr)
      verdict.figures.set("boxes_digest", halo.boxes_digest());
    if (const auto digest = halo.ranks_digest()) {
      verdict.figures.set("ranks_digest", *digest);
      if (!halo.follows_rank_map() && ranks.size() > 1)
        verdict.notes.emplace_back(
            "Where the ranks_file is for another number of ranks or boxes, it is not used.");
    }
    return verdict;
  };
  const bool times_phases = workload.get<bool>("phases") && ranks.size() > 1;
  return {.work = {exchange.call, exchange.fence, [checked] { return checked->reload(); }},
          .check = check,
          .is_data_sound = [checked] { return checked->oracle.is_finite_and_non_zero(); },
          .figures = [checked] { return checked->exchange.figures; },
          .phased_call = times_phases ? exchange.phased_call : PhasedCall(),
          .time_limit = exchange.time_limit};
}

Footprint footprint(Workload& workload, const Variants& variants, int rank) {
  HaloCase& halo = case_of(workload);
  std::vector<HaloMethod> methods;
  for (const Variant* variant : variants)
    methods.push_back(halo_variants().at(variant->number).method);
  HaloOptions options = halo.options_for(methods.front());
  options.transport = Transport::automatic;  // which every method can use
  return field_footprint(halo.fields_for(rank), methods, options);
}

SkipReason skip_reason(Workload& workload, const Variant& variant,
                       const TransportSupport& support) {
  const HaloVariant& own = halo_variants().at(variant.number);
  const HaloCase& halo = case_of(workload);
  if (!own.takes_any_case && !halo.is_plain())
    return "it takes only one field of doubles, with all ghosts active, in a 3D domain from 0";
  return own.skip_reason ? own.skip_reason(workload, halo.options_for(own.method), support)
                         : std::nullopt;
}

/// Keys with a dot are AMReX's own run-time parameters.
bool is_amrex_key(const std::string& key) {
  return key.find('.') != std::string::npos && key.find('[') == std::string::npos;
}

Values settings_in_effect(const Workload& workload, const Variant& variant) {
  const bool is_peer = variant.origin == Origin::peer;
  Values changed;
  for (const auto& [key, value] : workload) {
    const bool is_ours = key == "transport" || key.starts_with("gpu_");
    const bool is_of_storage = key == "padding" || key == "borrowed";
    const bool is_of_splitting =
        key == "blocking_factor" && workload.lookup("max_grid_size") == nullptr;
    // Only the variants on AMReX's arrays are optional.
    if ((is_peer ? is_ours : is_amrex_key(key)) || (is_of_storage && variant.is_optional) ||
        is_of_splitting || (key == "transport" && workload.ranks == 1)) {
      changed.set(key, {});
    }
  }
  if (auto sizes = workload.find<Value::List>("max_grid_size")) {
    std::ranges::transform(*sizes, workload.get<Value::List>("n_cell"), sizes->begin(),
                           std::ranges::min);
    changed.set("max_grid_size", *sizes);
  }
  return changed;
}

void add(HaloVariant variant, bool is_optional = false) {
  add_variant("halo", {variant.name, variant.help, variant.origin, true,
                       is_sum(variant.method) ? "sum" : "fill",
                       variant.method == HaloMethod::fill_sync ? "fill_sync" : "", is_optional});
  halo_variants().push_back(std::move(variant));
}

void add_library_variant(const char* name, Origin origin, HaloMethod method, const char* help) {
  const auto why_not = [](const Workload& workload, const HaloOptions& options,
                          const TransportSupport& support) -> SkipReason {
    if (const char* reason = mismatch(options.method, options.transport)) return reason;
    if (workload.get<bool>("borrowed") && options.transport == Transport::in_place)
      return "borrowed boxes lie in no shared window";
    return workload.ranks == 1 ? std::nullopt : support.why_unusable(options.transport);
  };
  add({name, help, method, make_library_exchange, why_not, origin, true});
}

/// On AMReX's own arrays: its exchange as the peer, or else ours through the drop-in.
void add_amrex_variant(const char* name, Origin origin, HaloMethod method, const char* help) {
  const auto make = [origin](const HaloSetup& setup) {
    const auto gpu = current_gpu();
    Values parameters;
    for (const auto& [key, value] : setup.workload) {
      if (origin == Origin::peer && is_amrex_key(key)) parameters.set(key, value);
    }
    return make_amrex_exchange(setup.fields, setup.options, parameters, origin == Origin::peer,
                               gpu ? gpu->ordinal : -1);
  };
  const auto why_not = [](const Workload& workload, const HaloOptions& options,
                          const TransportSupport& support) {
    return amrex_skip_reason(options.method, workload.ranks, support.is_gpu);
  };
  add({name, help, method, make, why_not, origin, true}, true);
}

/// Another file's initializer may add a variant before this file's have run, so either calls it.
bool register_halo_once() {
  if (!halo_variants().empty()) return true;
  register_suite({.kind = "halo",
                  .help = "ghost-cell fill and sum",
                  .parameters = halo_parameters(),
                  .variants = {},
                  .set_up = set_up,
                  .least_bytes = [](Workload& workload) { return case_of(workload).least_bytes(); },
                  .footprint = footprint,
                  .skip_reason = skip_reason,
                  .columns = {{"Plan", "plan_seconds", Unit::seconds},
                              {"Transport", "transport", Unit::text},
                              {"Pack", "pack_seconds", Unit::seconds},
                              {"Send", "send_seconds", Unit::seconds},
                              {"Local", "local_seconds", Unit::seconds},
                              {"Wait", "wait_seconds", Unit::seconds},
                              {"Unpack", "unpack_seconds", Unit::seconds},
                              {"Messages / rank", "messages", Unit::count},
                              {"Sent / rank", "bytes_sent", Unit::bytes}},
                  .how_to_shrink = "lower n_cell, nghost or ncomp, or use more nodes",
                  .file_digests = {{"boxes_file", "boxes_digest"}, {"ranks_file", "ranks_digest"}},
                  .implied_values = values_implied_by_file,
                  .settings_in_effect = settings_in_effect,
                  .takes_dotted_keys = true});
  add_library_variant("fill", Origin::published, HaloMethod::fill,
                      "Ghosts take the value of their valid point");
  add_library_variant("fill_sync", Origin::published, HaloMethod::fill_sync,
                      "A fill that also makes shared nodes agree");
  add_library_variant("sum_old", Origin::published, HaloMethod::sum_old,
                      "Copies the field, then adds the copy back");
  add_library_variant("sum_atomic", Origin::published, HaloMethod::sum_atomic,
                      "Copies the overlaps, then adds them atomically");
  add_library_variant("sum_deterministic", Origin::published, HaloMethod::sum_deterministic,
                      "Copies the overlaps, then adds them tile by tile");
  add_library_variant("sum_gather", Origin::ours, HaloMethod::sum_gather,
                      "Sums each point's copies in place, with the same bits everywhere");
  add_amrex_variant("fill_on_amrex", Origin::ours, HaloMethod::fill,
                    "Our fill on AMReX's arrays, through the drop-in");
  add_amrex_variant("sum_on_amrex", Origin::ours, HaloMethod::sum_gather,
                    "Our sum on AMReX's arrays, through the drop-in");
  add_amrex_variant("amrex_fill", Origin::peer, HaloMethod::fill, "AMReX's FillBoundary");
  add_amrex_variant("amrex_fill_sync", Origin::peer, HaloMethod::fill_sync,
                    "AMReX's FillBoundaryAndSync");
  add_amrex_variant("amrex_sum", Origin::peer, HaloMethod::sum_atomic, "AMReX's SumBoundary");
  add_amrex_variant("amrex_sum_deterministic", Origin::peer, HaloMethod::sum_deterministic,
                    "AMReX's SumBoundary with its deterministic flag");
  return true;
}

const bool is_registered = register_halo_once();

}  // namespace

bool add_halo_variant(HaloVariant variant) {
  register_halo_once();
  add(std::move(variant));
  return true;
}

}  // namespace halobench::bench
