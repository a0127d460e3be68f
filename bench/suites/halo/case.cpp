#include "suites/halo/case.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "core/units.hpp"
#include "halobench/input_error.hpp"
#include "suites/field_costs.hpp"
#include "suites/halo/base_grids.hpp"
#include "suites/halo/from_files.hpp"
#include "suites/parameters.hpp"

namespace halobench::bench {
namespace {

constexpr int max_fields = 64;

Parameter by_direction(const Parameter& parameter) {
  return parameter.with_directions();
}

/// Those that each field of a group may set for itself.
std::vector<Parameter> field_parameters() {
  return {by_direction({"nghost", Type::integers_xyz, 2, "Ghost width", 0, max_nghost}).naming(),
          {"ncomp", Type::integer, 1, "Components", 1, max_ncomp},
          by_direction({"nodal", Type::booleans_xyz, false, "Whether points lie on cell faces"}),
          by_direction({"dst_nghost", Type::integers_xyz, 0,
                        "Ghosts that a sum also writes; up to nghost", 0, max_nghost}),
          by_direction({"active_nghost",
                        Type::integers_xyz,
                        {},
                        "Ghosts that a fill writes, or a sum reads; without it, nghost",
                        0,
                        max_nghost})
              .naming()};
}

Parameter precision_parameter() {
  return choice("precision", "Of the fields' values", {"double", "single"});
}

bool fits(const std::optional<RankMap>& map, int ranks, std::size_t boxes) {
  return map && map->ranks == ranks && map->rank_of_box.size() == boxes;
}

std::vector<Box> to_boxes(const Value::List& corners, std::size_t dimensions) {
  std::vector<Box> boxes(corners.size() / (2 * dimensions));
  for (std::size_t at = 0; at < corners.size(); ++at) {
    Box& box = boxes[at / (2 * dimensions)];
    (at / dimensions % 2 == 0 ? box.lo : box.hi)[at % dimensions] = static_cast<int>(corners[at]);
  }
  return boxes;
}

}  // namespace

std::vector<Parameter> halo_parameters() {
  constexpr double side = max_cells_per_side;
  const auto of_boxes = [](const Parameter& parameter) {
    return parameter.in_group("boxes").naming();
  };
  std::vector<Parameter> members = field_parameters();
  const auto [nghost, ncomp, nodal, dst_nghost, active_nghost] =
      std::array{members[0], members[1], members[2], members[3], members[4]};
  members.insert(members.begin(), {"name", Type::text, {}, "For the reader"});
  return with_tuning_parameters<HaloTuning>({
      Parameter{"n_cell", Type::integers_xyz, 64,
                "Cells in the domain; a list of one or two makes it 1D or 2D", 1, side}
          .with_directions(Directions::setting)
          .naming()
          .growing(),
      of_boxes(by_direction({"max_grid_size", Type::integers_xyz, 32,
                             "Split the domain into boxes up to this size", 1, side}))
          .as_layout(),
      by_direction({"blocking_factor",
                    Type::integers_xyz,
                    {},
                    "Then halve them, in multiples of this, until each rank has one",
                    1,
                    side})
          .naming()
          .as_layout(),
      of_boxes(by_direction({"numprocs",
                             Type::integers_xyz,
                             {},
                             "Or: this many boxes of even size",
                             1,
                             max_boxes}))
          .as_layout(),
      of_boxes(by_direction({"boxes",
                             Type::boxes,
                             {},
                             "Or: disjoint boxes of cells, ends included",
                             -side,
                             side}))
          .growing(Growth::impossible),
      of_boxes({"boxes_file",
                Type::path,
                {},
                "Or: a *_H header, BoxArray or fixed-grid file of AMReX's"})
          .growing(Growth::impossible),
      Parameter{"level",
                Type::integer,
                {},
                "Which of that file's lists, if it has several",
                0,
                max_levels - 1}
          .naming(),
      {"ranks_file",
       Type::path,
       {},
       "A checkpoint's DM: the rank of each box, where the counts fit"},
      by_direction({"domain_lo", Type::integers_xyz, 0, "The domain's lowest cell", -side, side}),
      nghost,
      ncomp,
      by_direction({"periodic", Type::booleans_xyz, true, "Whether the domain wraps round"}),
      nodal,
      dst_nghost,
      active_nghost,
      precision_parameter(),
      by_direction({"fields",
                    Type::records,
                    {},
                    "Fields that one call exchanges; each inherits what it leaves out",
                    1,
                    max_fields})
          .with_members(members)
          .naming(),
      Parameter{"padding", Type::boolean, true,
                "Align rows; false stores boxes densely, as AMReX does"}
          .as_layout(),
      Parameter{"borrowed", Type::boolean, false,
                "Give each box a dense array that the library does not own"}
          .as_layout(),
      transport_parameter(),
      datatype_limit_parameter(),
      Parameter{"phases", Type::boolean, false,
                "On several ranks, also time each phase, and count messages"}
          .affecting(Affects::sampling),
  });
}

HaloCase::HaloCase(const Workload& workload)
    : domain_{workload.get<Index3>("n_cell"), workload.get<Flags3>("periodic"),
              workload.get<Index3>("domain_lo")},
      options_{.transport = workload.chosen<Transport>(transport_parameter()),
               .tuning = read_tuning<HaloTuning>(workload)},
      ranks_(workload.ranks) {
  for (int field = 0; field < workload.find<int>("fields").value_or(0); ++field) {
    const std::string name = "fields[" + std::to_string(field) + ']';
    try {
      fields_.push_back(read_field(workload, name + '.'));
    } catch (const InputError& error) {
      throw error.within(name);
    }
  }
  if (fields_.empty()) fields_.push_back(read_field(workload, ""));
  options_.active_nghost = fields_.front().active_nghost;
  options_.dst_nghost = fields_.front().dst_nghost;

  if (const auto path = workload.find<std::string>("ranks_file")) {
    const std::string& text = workload.read_file(*path);
    try {
      rank_map_ = parse_rank_map(text);
    } catch (const InputError& error) {
      throw error.within("ranks_file: " + *path);
    }
  }
  constexpr Index3 one{1, 1, 1};  // for a missing direction
  if (const auto corners = workload.find<Value::List>("boxes")) {
    use_boxes(to_boxes(*corners, domain_.dimensions()));
  } else if (workload.lookup("boxes_file") != nullptr) {
    read_boxes(workload);
  } else if (const auto counts = workload.find<Index3>("numprocs")) {
    numprocs_ = elementwise_max(*counts, one);
    max_grid_size_ = domain_.cells().extent();
  } else {
    max_grid_size_ = elementwise_max(workload.get<Index3>("max_grid_size"), one);
    blocking_factor_ = workload.find<Index3>("blocking_factor");
  }
}

HaloCase::FieldEntry HaloCase::read_field(const Workload& workload, const std::string& prefix) {
  const auto key = [&](const std::string& name) {
    return workload.lookup(prefix + name) != nullptr ? prefix + name : name;
  };
  const FieldOptions options{workload.get<Index3>(key("nghost")), workload.get<int>(key("ncomp")),
                             workload.get<Flags3>(key("nodal")), workload.get<bool>("padding"),
                             workload.chosen<Precision>(precision_parameter())};
  const FieldEntry field{options,
                         workload.find<Index3>(key("active_nghost")).value_or(options.nghost),
                         workload.get<Index3>(key("dst_nghost"))};
  require_valid({.dst_nghost = field.dst_nghost, .active_nghost = field.active_nghost},
                options.nghost);
  return field;
}

double HaloCase::least_bytes() const {
  double bytes = 0;
  for (const FieldEntry& field : fields_) {
    if (!layout_) {
      bytes += stored_bytes(domain_.cells().extent(), max_grid_size_, field.options);
      continue;
    }
    for (const Box& box : layout_->boxes())
      bytes += stored_bytes(box.extent(), box.extent(), field.options);
  }
  return bytes;
}

std::vector<HaloField> HaloCase::fields_for(int rank) {
  if (!layout_) use_boxes(split());
  std::vector<HaloField> fields;
  fields.reserve(fields_.size());
  for (const auto& [options, active_nghost, dst_nghost] : fields_)
    fields.emplace_back(FieldShape(layout_, rank, options), active_nghost, dst_nghost);
  return fields;
}

HaloOptions HaloCase::options_for(HaloMethod method) const {
  HaloOptions options = options_;
  options.method = method;
  return options;
}

bool HaloCase::is_plain() const {
  const auto& [options, active_nghost, dst_nghost] = fields_.front();
  const auto is_inside = [&](const Box& box) { return intersection(box, domain_.cells()) == box; };
  return fields_.size() == 1 && options.precision == Precision::float64 &&
         active_nghost == options.nghost && domain_.dimensions() == 3 && domain_.lo == Index3{} &&
         (!layout_ || std::ranges::all_of(layout_->boxes(), is_inside));
}

std::string HaloCase::boxes_digest() const {
  std::uint64_t digest = 0;
  for (const auto& [lo, hi] : layout_->boxes())
    digest = extend_hash(digest, lo[0], lo[1], lo[2], hi[0], hi[1], hi[2]);
  return format_digest(digest);
}

std::optional<std::string> HaloCase::ranks_digest() const {
  if (!rank_map_) return std::nullopt;
  std::uint64_t digest = hash_of(rank_map_->ranks);
  for (const int rank : rank_map_->rank_of_box) digest = extend_hash(digest, rank);
  return format_digest(digest);
}

bool HaloCase::follows_rank_map() const {
  return fits(rank_map_, ranks_, layout_->boxes().size());
}

std::vector<Box> HaloCase::split() const {
  if (numprocs_) return split_evenly(domain_, *numprocs_);
  if (blocking_factor_) return split_for_ranks(domain_, max_grid_size_, *blocking_factor_, ranks_);
  return split_domain(domain_.n_cell, max_grid_size_, domain_.lo);
}

void HaloCase::use_boxes(std::vector<Box> boxes) {
  if (rank_map_ && fits(rank_map_, ranks_, boxes.size())) {
    layout_ =
        std::make_shared<const Layout>(domain_, std::move(boxes), ranks_, rank_map_->rank_of_box);
  } else {
    layout_ = std::make_shared<const Layout>(domain_, std::move(boxes), ranks_);
  }
}

void HaloCase::read_boxes(const Workload& workload) {
  BoxList list = read_listed_boxes(workload);
  try {
    const auto nodal = workload.get<Flags3>("nodal");
    // The fields of a group have their own centring, and take only the cells.
    for (int axis = 0; axis < 3 && workload.lookup("fields") == nullptr; ++axis) {
      if (list.nodal[axis] && !nodal[axis])
        throw InputError(R"(its boxes are nodal; set "nodal" to match, or leave it out)");
    }
    use_boxes(std::move(list.boxes));
  } catch (const InputError& error) {
    throw error.within("boxes_file: " + workload.get<std::string>("boxes_file"));
  }
}

}  // namespace halobench::bench
