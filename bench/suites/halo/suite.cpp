// The kind `halo`: its parameters and variants, and how any fill or sum is checked.
#include <cmath>

#include "config/box_file.hpp"
#include "core/hash.hpp"
#include "core/registry.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "suites/field_costs.hpp"
#include "suites/halo/amrex_peer.hpp"
#include "suites/halo/oracle.hpp"
#include "suites/halo/variant.hpp"
#include "suites/parameters.hpp"

namespace halobench::bench {
namespace {

std::vector<Parameter> halo_parameters() {
  constexpr double side = max_cells_per_side;
  const auto of_boxes = [](const Parameter& parameter) {
    return parameter.in_group("boxes").naming();
  };
  return with_tuning_parameters<HaloTuning>({
      Parameter{"n_cell", Type::integers_xyz, 64, "Cells in the domain", 1, side}
          .naming()
          .growing(),
      of_boxes({"max_grid_size", Type::integers_xyz, 32,
                "Split the domain into boxes up to this size", 1, side}),
      of_boxes({"boxes", Type::boxes, {}, "Or: disjoint boxes of cells, ends included", 0, side})
          .growing(Growth::impossible),
      of_boxes({"boxes_file", Type::path, {}, "Or: an AMReX BoxArray as text"})
          .growing(Growth::impossible),
      Parameter{"nghost", Type::integers_xyz, 2, "Ghost width", 0, max_nghost}.naming(),
      {"ncomp", Type::integer, 1, "Components", 1, max_ncomp},
      {"periodic", Type::booleans_xyz, true, "Whether the domain wraps round"},
      {"nodal", Type::booleans_xyz, false, "Whether points lie on cell faces"},
      {"dst_nghost", Type::integers_xyz, 0, "Ghosts that a sum also writes; up to nghost", 0,
       max_nghost},
      {"padding", Type::boolean, true, "Align rows; false stores boxes densely, as AMReX does"},
      {"borrowed", Type::boolean, false,
       "Give each box a dense array that the library does not own"},
      transport_parameter(),
      datatype_limit_parameter(),
      Parameter{"phases", Type::boolean, false,
                "On several ranks, also time each phase, and count messages"}
          .affecting(Affects::sampling),
  });
}

/// In the order of the suite's variants.
std::vector<HaloVariant>& halo_variants() {
  static std::vector<HaloVariant> all;
  return all;
}

std::vector<Box> to_boxes(const Value::List& corners) {
  std::vector<Box> boxes(corners.size() / 6);
  for (std::size_t at = 0; at < corners.size(); ++at) {
    Box& box = boxes[at / 6];
    (at % 6 < 3 ? box.lo : box.hi)[at % 3] = static_cast<int>(corners[at]);
  }
  return boxes;
}

class HaloCase {
 public:
  explicit HaloCase(const Workload& workload)
      : domain_{workload.get<Index3>("n_cell"), workload.get<Flags3>("periodic")},
        field_{workload.get<Index3>("nghost"), workload.get<int>("ncomp"),
               workload.get<Flags3>("nodal"), workload.get<bool>("padding")},
        options_{.dst_nghost = workload.get<Index3>("dst_nghost"),
                 .transport = workload.chosen<Transport>(transport_parameter()),
                 .tuning = read_tuning<HaloTuning>(workload)},
        ranks_(workload.ranks) {
    require_valid(HaloOptions{.dst_nghost = options_.dst_nghost}, field_.nghost);
    if (const auto corners = workload.find<Value::List>("boxes")) {
      use_boxes(to_boxes(*corners));
    } else if (const auto path = workload.find<std::string>("boxes_file")) {
      read_boxes(workload, *path);
    } else {
      max_grid_size_ = workload.get<Index3>("max_grid_size");
    }
  }

  [[nodiscard]] double least_bytes() const {
    if (!layout_) return stored_bytes(domain_.n_cell, max_grid_size_, field_);
    double bytes = 0;
    for (const Box& box : layout_->boxes())
      bytes += stored_bytes(box.extent(), box.extent(), field_);
    return bytes;
  }

  /// The domain is split only here, so that a case which is far too large is refused at once.
  FieldShape shape_for(int rank) {
    if (!layout_) use_boxes(split_domain(domain_.n_cell, max_grid_size_));
    return {layout_, rank, field_};
  }

  [[nodiscard]] HaloOptions options_for(const Variant& variant) const {
    HaloOptions options = options_;
    options.method = halo_variants().at(variant.number).method;
    return options;
  }

  /// It is the same for any spelling of a list of boxes.
  [[nodiscard]] std::string boxes_digest() const {
    std::uint64_t digest = 0;
    for (const auto& [lo, hi] : layout_->boxes())
      digest = extend_hash(digest, lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]);
    return format_digest(digest);
  }

  /// The most copies that a sum adds into one point, once a sum has been checked.
  double most_copies = 1;

 private:
  void use_boxes(std::vector<Box> boxes) {
    layout_ = std::make_shared<const Layout>(domain_, std::move(boxes), ranks_);
  }

  void read_boxes(const Workload& workload, const std::string& path) {
    std::string place = "boxes_file";
    try {
      const std::string& text = workload.read_file(path);
      place += ": " + path;
      use_boxes(parse_box_array(text, field_.nodal));
    } catch (const InputError& error) {
      throw error.within(place);
    }
  }

  Domain domain_;
  FieldOptions field_;
  HaloOptions options_;
  int ranks_;
  Index3 max_grid_size_{};
  std::shared_ptr<const Layout> layout_;
};

/// Any variant's exchange, with the oracle that loads and checks its field.
class CheckedExchange {
 public:
  CheckedExchange(const HaloVariant& variant, const HaloSetup& setup, double& most_copies)
      : exchange(variant.set_up(setup)),
        oracle(setup.shape, exchange.boxes),
        options_(setup.options),
        ranks_(setup.ranks),
        is_nodal_(setup.shape.options().nodal != Flags3{}),
        is_peer_(variant.origin == Origin::peer),
        is_once_(setup.workload.is_once),
        most_copies_(most_copies) {}

  Verdict check() {
    const bool is_fill = !is_sum(options_.method);
    Verdict verdict = check_on(is_fill ? Input::by_position : Input::by_copy);
    if (is_once_ || !verdict.fault.empty()) return verdict;
    // The digest's input cannot tell the copies of a shared node apart, nor the order of a sum.
    // A peer may take a shared node from any box that has it.
    if (is_fill && is_nodal_ && !is_peer_) {
      verdict.fault = check_on(Input::by_copy).fault;
    } else if (options_.method == HaloMethod::sum_gather) {
      verdict.fault = check_on(Input::inexact).fault;
    }
    return verdict;
  }

  [[nodiscard]] std::int64_t reset() const {
    oracle.load(Input::positive);
    // Values grow by a factor only where one sum's targets are another's sources.
    const bool compounds = is_sum(options_.method) && most_copies_ > 1 &&
                           (is_nodal_ || options_.dst_nghost != Index3{});
    constexpr double spare_exponent = 1000;
    return compounds ? static_cast<std::int64_t>(spare_exponent / std::log2(most_copies_))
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
    const Findings findings = oracle.check(input, options_);
    most_copies_ = std::max(most_copies_, ranks_.max(findings.most_copies));
    const std::uint64_t wrong = ranks_.sum(findings.wrong_values);
    const std::string example = ranks_.first(findings.example);
    return {.digest = findings.digest,
            .fault = wrong == 0 ? "" : "wrong values: " + std::to_string(wrong) + "; " + example,
            .useful_bytes = findings.useful_bytes,
            .figures = exchange.description,
            .peer = exchange.peer};
  }

  HaloOptions options_;
  const Ranks& ranks_;
  bool is_nodal_;
  bool is_peer_;
  bool is_once_;
  double& most_copies_;
};

HaloCase& case_of(Workload& workload) {
  return workload.shared<HaloCase>(workload);
}

Trial set_up(Workload& workload, const Variant& variant, const Ranks& ranks) {
  HaloCase& halo = case_of(workload);
  const auto checked = std::make_shared<CheckedExchange>(
      halo_variants().at(variant.number),
      HaloSetup{workload, halo.shape_for(ranks.rank()), halo.options_for(variant), ranks},
      halo.most_copies);
  const Exchange& exchange = checked->exchange;
  const auto check = [checked, &halo, &workload, &ranks] {
    Verdict verdict = checked->check();
    verdict.notes = note_idle_ranks(halo.shape_for(ranks.rank()), ranks);
    if (workload.lookup("boxes_file") != nullptr)
      verdict.figures.set("boxes_digest", halo.boxes_digest());
    return verdict;
  };
  const bool times_phases = workload.get<bool>("phases") && ranks.size() > 1;
  return {.work = {exchange.call, exchange.fence, [checked] { return checked->reset(); }},
          .check = check,
          .is_data_sound = [checked] { return checked->oracle.is_finite_and_non_zero(); },
          .figures = [checked] { return checked->exchange.figures; },
          .phased_call = times_phases ? exchange.phased_call : PhasedCall(),
          .time_limit = exchange.time_limit};
}

Footprint footprint(Workload& workload, const Variants& variants, int rank) {
  HaloCase& halo = case_of(workload);
  std::vector<HaloMethod> methods;
  for (const Variant* variant : variants) methods.push_back(halo.options_for(*variant).method);
  HaloOptions options = halo.options_for(*variants.front());
  options.transport = Transport::automatic;  // which every method can use
  return field_footprint(halo.shape_for(rank), methods, options);
}

SkipReason skip_reason(Workload& workload, const Variant& variant,
                       const TransportSupport& support) {
  const auto& own = halo_variants().at(variant.number).skip_reason;
  return own ? own(workload, case_of(workload).options_for(variant), support) : std::nullopt;
}

void add(HaloVariant variant) {
  add_variant("halo", {variant.name, variant.help, variant.origin, true,
                       is_sum(variant.method) ? "sum" : "fill",
                       variant.method == HaloMethod::fill_sync ? "fill_sync" : ""});
  halo_variants().push_back(std::move(variant));
}

void add_library_variant(const char* name, Origin origin, HaloMethod method, const char* help) {
  const auto why_not = [](const Workload& workload, const HaloOptions& options,
                          const TransportSupport& support) -> SkipReason {
    if (const char* reason = mismatch(options.method, options.transport)) return reason;
    if (workload.get<bool>("borrowed")) {
      if (options.method == HaloMethod::sum_old) return "sum_old cannot copy borrowed boxes";
      if (options.transport == Transport::in_place) return "borrowed boxes lie in no shared window";
    }
    return workload.ranks == 1 ? std::nullopt : support.why_unusable(options.transport);
  };
  add({name, help, method, make_library_exchange, why_not, origin});
}

void add_amrex_variant(const char* name, HaloMethod method, const char* help) {
  const auto make = [](const HaloSetup& setup) {
    const auto gpu = current_gpu();
    return make_amrex_exchange(setup.shape, setup.options, gpu ? gpu->ordinal : -1);
  };
  const auto why_not = [](const Workload& workload, const HaloOptions& options,
                          const TransportSupport& support) {
    return amrex_skip_reason(options.method, workload.ranks, support.is_gpu);
  };
  add({name, help, method, make, why_not, Origin::peer});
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
                  .file_digests = {{"boxes_file", "boxes_digest"}}});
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
  add_amrex_variant("amrex_fill", HaloMethod::fill, "AMReX's FillBoundary");
  add_amrex_variant("amrex_fill_sync", HaloMethod::fill_sync, "AMReX's FillBoundaryAndSync");
  add_amrex_variant("amrex_sum", HaloMethod::sum_atomic, "AMReX's SumBoundary");
  add_amrex_variant("amrex_sum_deterministic", HaloMethod::sum_deterministic,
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
