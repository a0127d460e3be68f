#include "core/suite.hpp"

#include <algorithm>
#include <array>

#include "config/box_file.hpp"
#include "halobench/halo/census.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "suites/field_costs.hpp"
#include "suites/halo/amrex_peer.hpp"
#include "suites/halo/own_exchange.hpp"
#include "suites/halo/trial.hpp"
#include "suites/transports.hpp"
#include "suites/tuning_parameters.hpp"

namespace halobench::bench {
namespace {

struct HaloVariant {
  const char* name;
  Origin origin;
  HaloMethod method;
  const char* help;
};

constexpr auto halo_variants = std::to_array<HaloVariant>({
    {"fill", Origin::published, HaloMethod::fill, "Ghosts take the value of their valid point"},
    {"fill_sync", Origin::published, HaloMethod::fill_sync,
     "A fill that also makes shared nodes agree"},
    {"sum_old", Origin::published, HaloMethod::sum_old,
     "Copies the field, then adds the copy back"},
    {"sum_atomic", Origin::published, HaloMethod::sum_atomic,
     "Copies the overlaps, then adds them atomically"},
    {"sum_deterministic", Origin::published, HaloMethod::sum_deterministic,
     "Copies the overlaps, then adds them tile by tile"},
    {"sum_gather", Origin::ours, HaloMethod::sum_gather,
     "Sums each point's copies in place, with the same bits everywhere"},
    {"amrex_fill", Origin::peer, HaloMethod::fill, "AMReX's FillBoundary"},
    {"amrex_sum", Origin::peer, HaloMethod::sum_atomic, "AMReX's SumBoundary"},
    {"amrex_sum_deterministic", Origin::peer, HaloMethod::sum_deterministic,
     "AMReX's SumBoundary with its deterministic flag"},
});

std::vector<Parameter> halo_parameters() {
  constexpr double side = max_cells_per_side;
  return {
      {"n_cell",
       Type::integers_xyz,
       64,
       "Cells in the domain",
       1,
       side,
       {},
       {},
       true,
       Growth::with_ranks},
      {"max_grid_size",
       Type::integers_xyz,
       32,
       "Split the domain into boxes up to this size",
       1,
       side,
       {},
       "boxes",
       true},
      {"boxes",
       Type::boxes,
       nullptr,
       "Or: disjoint boxes of cells, ends included",
       0,
       side,
       {},
       "boxes",
       true,
       Growth::impossible},
      {"boxes_file",
       Type::path,
       nullptr,
       "Or: an AMReX BoxArray as text",
       0,
       0,
       {},
       "boxes",
       true,
       Growth::impossible},
      {"nghost", Type::integers_xyz, 2, "Ghost width", 0, max_nghost, {}, {}, true},
      {"ncomp", Type::integer, 1, "Components", 1, max_ncomp},
      {"periodic", Type::booleans_xyz, true, "Whether the domain wraps round"},
      {"nodal", Type::booleans_xyz, false, "Whether points lie on cell faces"},
      {"dst_nghost", Type::integers_xyz, 0, "Ghosts that a sum also writes; up to nghost", 0,
       max_nghost},
      {"padding", Type::boolean, true, "Align rows; false stores boxes densely, as AMReX does"},
      {"borrowed", Type::boolean, false,
       "Give each box a dense array that the library does not own"},
      transport_parameter(Transport::in_place),
      datatype_limit_parameter(),
      {.name = "phases",
       .type = Type::boolean,
       .default_value = false,
       .help = "On several ranks, also time each phase, and count messages",
       .affects = Affects::sampling},
  };
}

std::shared_ptr<const Layout> read_layout(const Domain& domain, const Flags3& nodal, int ranks,
                                          const std::string& path, InputFiles& files) try {
  const std::string& text = files.read(path);
  try {
    return std::make_shared<const Layout>(domain, parse_box_array(text, nodal), ranks);
  } catch (const InputError& error) {
    throw error.within(path);
  }
} catch (const InputError& error) {
  throw error.within("boxes_file");
}

/// The most messages and bytes that a rank sends in a call, as keys of a record. Collective.
Json count_messages(const FieldShape& shape, const HaloOptions& options, const Ranks& ranks) {
  const HaloCensus census = take_census(shape, options);
  return {{"messages", ranks.most(census.messages_sent)},
          {"bytes_sent", ranks.most(census.bytes_sent)}};
}

class HaloWorkload final : public Workload {
 public:
  HaloWorkload(const Json& parameters, int ranks, InputFiles& files)
      : domain_{parameters["n_cell"], parameters["periodic"]},
        field_{parameters["nghost"], parameters["ncomp"], parameters["nodal"],
               parameters["padding"]},
        dst_nghost_(parameters["dst_nghost"]),
        tuning_(read_tuning<HaloTuning>(parameters)),
        is_borrowed_(parameters["borrowed"]),
        transport_(transport_of(parameters)),
        datatype_seconds_(parameters["datatype_seconds"]),
        times_phases_(parameters["phases"] && ranks > 1),
        ranks_(ranks) {
    require_valid(HaloOptions{.dst_nghost = dst_nghost_}, field_.nghost);
    if (parameters.contains("boxes")) {
      std::vector<Box> boxes;
      for (const Json& box : parameters["boxes"]) boxes.push_back({box["lo"], box["hi"]});
      layout_ = std::make_shared<const Layout>(domain_, std::move(boxes), ranks);
    } else if (parameters.contains("boxes_file")) {
      layout_ = read_layout(domain_, field_.nodal, ranks, parameters["boxes_file"], files);
    } else {
      max_grid_size_ = parameters["max_grid_size"];
    }
  }

  [[nodiscard]] double least_bytes() const override {
    if (!layout_) return stored_bytes(domain_.n_cell, max_grid_size_, field_);
    double bytes = 0;
    for (const Box& box : layout_->boxes())
      bytes += stored_bytes(box.extent(), box.extent(), field_);
    return bytes;
  }

  Footprint footprint(const std::vector<const Variant*>& variants, int rank) override {
    std::vector<HaloOptions> exchanges;
    exchanges.reserve(variants.size());
    for (const Variant* variant : variants) exchanges.push_back(options_for(*variant));
    return field_footprint(shape_for(rank), exchanges);
  }

  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& support) const override {
    const HaloMethod method = options_for(variant).method;
    if (variant.origin == Origin::peer) return amrex_skip_reason(method, ranks_, support.is_gpu);
    if (const char* reason = mismatch(method, transport_)) return reason;
    if (is_borrowed_ && method == HaloMethod::sum_old) return "sum_old cannot copy borrowed boxes";
    if (is_borrowed_ && transport_ == Transport::in_place)
      return "borrowed boxes lie in no shared window";
    return ranks_ == 1 ? std::nullopt : support.why_unusable(transport_);
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& ranks) override {
    const FieldShape shape = shape_for(ranks.rank());
    HaloOptions options = options_for(variant);
    if (variant.origin == Origin::peer) {
      const auto gpu = current_gpu();
      return std::make_unique<HaloTrial>(
          make_amrex_exchange(shape, options, gpu ? gpu->ordinal : -1), shape, options, ranks,
          HaloTrialOptions{.keeps_owner_rule = false, .description = {{"peer", amrex_name()}}});
    }
    options.transport = transport_;
    OwnExchange own = make_own_exchange(shape, options, is_borrowed_, ranks);
    HaloTrialOptions trial{
        .times_phases = times_phases_,
        .figures = {{"plan_seconds", own.plan_seconds}, {"plan_bytes", own.plan_bytes}}};
    if (ranks_ > 1) trial.description["transport"] = to_string(own.transport);
    if (own.transport == Transport::datatype) trial.time_limit = datatype_seconds_;
    if (times_phases_) trial.description.update(count_messages(own.shape, options, ranks));
    return std::make_unique<HaloTrial>(std::move(own.exchange), shape, options, ranks,
                                       std::move(trial));
  }

 private:
  /// Splits the domain only now, after `least_bytes` has had its say.
  FieldShape shape_for(int rank) {
    if (!layout_) {
      layout_ = std::make_shared<const Layout>(
          domain_, split_domain(domain_.n_cell, max_grid_size_), ranks_);
    }
    return {layout_, rank, field_};
  }

  [[nodiscard]] HaloOptions options_for(const Variant& variant) const {
    return {.method = std::ranges::find(halo_variants, variant.name, &HaloVariant::name)->method,
            .dst_nghost = dst_nghost_,
            .tuning = tuning_};
  }

  Domain domain_;
  FieldOptions field_;
  Index3 dst_nghost_;
  HaloTuning tuning_;
  bool is_borrowed_;
  Transport transport_;
  double datatype_seconds_;
  bool times_phases_;
  int ranks_;
  Index3 max_grid_size_{};
  std::shared_ptr<const Layout> layout_;
};

Suite halo_suite() {
  Suite suite{"halo",
              "ghost-cell fill and sum",
              with_tuning_parameters<HaloTuning>(halo_parameters()),
              {},
              [](const Json& parameters, int ranks, InputFiles& files) {
                return std::make_unique<HaloWorkload>(parameters, ranks, files);
              },
              {{"Plan", "plan_seconds", Unit::seconds},
               {"Transport", "transport", Unit::text},
               {"Pack", "pack_seconds", Unit::seconds},
               {"Send", "send_seconds", Unit::seconds},
               {"Local", "local_seconds", Unit::seconds},
               {"Wait", "wait_seconds", Unit::seconds},
               {"Unpack", "unpack_seconds", Unit::seconds},
               {"Messages / rank", "messages", Unit::count},
               {"Sent / rank", "bytes_sent", Unit::bytes}},
              "lower n_cell, nghost or ncomp, or use more nodes"};
  for (const auto& [name, origin, method, help] : halo_variants) {
    suite.variants.push_back({name, origin, is_sum(method) ? "sum" : "fill", help});
  }
  return suite;
}

const bool is_registered = register_suite(halo_suite());

}  // namespace
}  // namespace halobench::bench
