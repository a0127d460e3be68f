// Plotfiles, checkpoints and single files of boxes as cases.
#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "config/amrex/imported.hpp"
#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_listed_boxes = 8;

Box refined(const Box& box, int ratio, int dimensions) {
  Box fine = box;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto scaled = [&](int index) {
      return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{index} * ratio,
                                                       -max_cells_per_side, max_cells_per_side));
    };
    fine.lo[axis] = scaled(box.lo[axis]);
    fine.hi[axis] = scaled(box.hi[axis] + 1) - 1;
  }
  return fine;
}

/// A box size that gives the very same boxes in the same order, if the first box's does.
std::optional<Index3> size_that_gives(const std::vector<Box>& boxes, const Domain& domain) {
  if (bounding_box(boxes) != domain.cells() || !fills_bounding_box(boxes)) return std::nullopt;
  const Index3 size = boxes.front().extent();
  double count = 1;
  for (int axis = 0; axis < domain.dimensions(); ++axis)
    count *= std::ceil(1.0 * domain.n_cell[axis] / size[axis]);
  if (count != static_cast<double>(boxes.size())) return std::nullopt;
  const int largest = std::ranges::max(size);
  for (const Index3& tried : {Index3{largest, largest, largest}, size}) {
    if (split_domain(domain.n_cell, tried, domain.lo) == boxes) return tried;
  }
  return std::nullopt;
}

/// Where `list` states no domain or periodicity, it takes those that its boxes suggest.
Domain domain_of(const BoxList& list, bool may_be_whole, Imported& imported) {
  const bool is_known = list.domain || (may_be_whole && fills_bounding_box(list.boxes));
  const Box cells = list.domain.value_or(bounding_box(list.boxes));
  Domain domain{cells.extent(), list.periodic.value_or(Flags3{true, true, true}), cells.lo};
  std::fill(domain.n_cell.begin() + list.dimensions, domain.n_cell.end(), 0);
  if (!is_known) {
    domain.periodic = {};
    imported.assume(
        "Nothing wraps round where the domain is not stated and the boxes may not fill it: set "
        "n_cell, domain_lo and periodic.");
    return domain;
  }
  if (!list.domain) imported.assume("The domain is the one that the boxes fill.");
  if (list.periodic) return domain;
  imported.assume("Periodic in each direction, as nothing says otherwise: set periodic.");
  for (int axis = 0; axis < 3; ++axis) {  // but boxes outside the domain lie beyond a wall
    const Box all = bounding_box(list.boxes);
    domain.periodic[axis] = all.lo[axis] >= cells.lo[axis] && all.hi[axis] <= cells.hi[axis];
  }
  return domain;
}

/// The start of a case: its name, domain and boxes. `source` is the keys that would read the boxes,
/// if any would.
Json describe_boxes(const std::string& name, const BoxList& list, bool may_be_whole,
                    const Json& source, Imported& imported) {
  const Domain domain = domain_of(list, may_be_whole, imported);
  const int dimensions = list.dimensions;
  Json one{{"name", name}, {"n_cell", n_cell_of(domain.n_cell, dimensions)}};
  if (domain.lo != Index3{}) one["domain_lo"] = by_direction(domain.lo, dimensions);
  one["periodic"] = by_direction(domain.periodic, dimensions);
  if (const auto size = size_that_gives(list.boxes, domain)) {
    one["max_grid_size"] = by_direction(*size, dimensions);
  } else if (list.boxes.size() > max_listed_boxes && !source.is_null()) {
    one.update(source);
  } else {
    for (const Box& box : list.boxes)
      one["boxes"].push_back(
          {{"lo", n_cell_of(box.lo, dimensions)}, {"hi", n_cell_of(box.hi, dimensions)}});
  }
  return one;
}

/// People write fixed grids by hand, and AMReX does not check that they are disjoint. Returns
/// whether any were not. A list too long to have been typed is left alone.
bool remove_overlaps(std::vector<Box>& boxes) {
  constexpr std::size_t most_typed = 256;
  if (boxes.size() > most_typed) return false;
  std::vector<Box> disjoint;
  for (auto box = boxes.begin(); box != boxes.end(); ++box) {
    std::vector<Box> pieces{*box};
    for (auto earlier = boxes.begin(); earlier != box; ++earlier) {
      for (const Box& piece : std::exchange(pieces, {})) append_difference(piece, *earlier, pieces);
    }
    disjoint.insert(disjoint.end(), pieces.begin(), pieces.end());
  }
  return std::exchange(boxes, disjoint) != disjoint;
}

/// Absolute, so that the config may be saved anywhere.
std::string path_text(const fs::path& path) {
  return fs::absolute(path).lexically_normal().string();
}

/// What a header says of its field, less the defaults.
Json describe_field(const BoxFile& header, Imported& imported) {
  const BoxList& list = header.levels.front();
  Json field = Json::object();
  if (list.nodal != Flags3{}) field["nodal"] = by_direction(list.nodal, list.dimensions);
  if (header.ncomp != 1) field["ncomp"] = header.ncomp;
  if (header.nghost != Index3{}) {
    field["nghost"] = by_direction(header.nghost, list.dimensions);
  } else {
    imported.assume("2 ghosts for a field that was saved with none: set nghost.");
  }
  return field;
}

/// Fields of a checkpoint's level that one call would exchange.
struct FieldGroup {
  std::string name;
  bool is_summed;
  fs::path first_header;
  BoxList list;
  Json fields = Json::array();
};

/// WarpX sums its currents and charge, and fills all else.
bool is_summed(const std::string& field) {
  const std::string quantity = field.substr(0, field.find('_'));
  const std::set<std::string> sums{"jx", "jy", "jz", "jr", "jt", "rho"};
  return sums.contains(quantity) && (field.ends_with("_fp") || field.ends_with("_cp"));
}

std::string group_name(int level, const std::string& field) {
  return fmt::format("level {}{}{}{}", level, field.starts_with("pml") ? ", absorbing layers" : "",
                     is_on_coarse_patch(field) ? ", coarse patch" : "",
                     is_summed(field) ? ", sources" : "");
}

std::set<fs::path> headers_in(const fs::path& folder) {
  std::set<fs::path> headers;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with("_H") && !name.starts_with('.') && !name.ends_with("_Old_MF_H"))
      headers.insert(entry.path());
  }
  if (headers.empty())
    throw InputError(folder.string() +
                     ": it has no *_H header; copy those with the folder, if not the data");
  return headers;
}

class FolderImporter {
 public:
  FolderImporter(fs::path folder, const FileReader& read)
      : folder_(std::move(folder)), read_(read), run_(read_run_folder(folder_, read)) {}

  Imported run() && {
    if (run_.levels == 0) {
      throw InputError(folder_.string() +
                       ": it has no Header that can be read; name a plotfile or a checkpoint");
    }
    for (int level = 0; level < run_.levels; ++level) {
      for (FieldGroup& group : groups_of(level)) add_case(level, group);
    }
    if (run_.is_plotfile) imported_.assume(unknown_field);
    return std::move(imported_);
  }

 private:
  [[nodiscard]] fs::path level_folder(int level) const {
    return folder_ / fmt::format("Level_{}", level);
  }

  std::vector<FieldGroup> groups_of(int level) {
    std::vector<FieldGroup> groups;
    for (const fs::path& path : headers_in(level_folder(level))) {
      if (run_.is_plotfile && !groups.empty()) break;
      const BoxFile header = read_field_header(path);
      std::string field = path.filename().string();
      field.resize(field.size() - 2);
      const std::string name = group_name(level, field);
      auto group = std::ranges::find_if(groups, [&](const FieldGroup& other) {
        return other.name.starts_with(name) && other.is_summed == is_summed(field) &&
               is_on_coarse_patch(other.first_header.string()) == is_on_coarse_patch(field) &&
               other.list.boxes == header.levels.front().boxes;
      });
      if (group == groups.end()) {
        const bool is_taken = std::ranges::count(groups, name, &FieldGroup::name) > 0;
        group = groups.insert(group, {is_taken ? fmt::format("{}, {}", name, field) : name,
                                      is_summed(field), path, header.levels.front()});
      }
      if (!run_.is_plotfile)
        group->fields.emplace_back(Json{{"name", field}}).update(describe_field(header, imported_));
    }
    return groups;
  }

  [[nodiscard]] BoxFile read_field_header(const fs::path& path) const {
    const std::string& text = read_(path.string());
    try {
      BoxFile header = parse_box_file(text);
      if (header.form == BoxFile::Form::field_header) return header;
    } catch (const InputError& error) {
      throw error.within(path.string());
    }
    throw InputError(path.string() + ": it is not the header of a MultiFab; remove it");
  }

  /// A run that states no domains is taken to refine by 2 the one that its level 0 fills.
  std::optional<Box> domain_at(int level, const BoxList& list) {
    if (level < std::ssize(run_.domains)) return run_.domains[level];
    if (level == 0 && !whole_level_0_ && fills_bounding_box(list.boxes))
      whole_level_0_ = bounding_box(list.boxes);
    if (!whole_level_0_) return std::nullopt;
    imported_.assume(level == 0 ? "The domain is the one that the boxes of level 0 fill."
                                : "Each level is twice as fine as the last.");
    return refined(*whole_level_0_, 1 << std::min(level, 29), list.dimensions);
  }

  void add_case(int level, FieldGroup& group) {
    const bool is_coarse = level > 0 && is_on_coarse_patch(group.first_header.string());
    group.list.domain = domain_at(is_coarse ? level - 1 : level, group.list);
    group.list.periodic = run_.periodic;
    Json one = describe_boxes(group.name, group.list, false,
                              {{"boxes_file", path_text(group.first_header)}}, imported_);
    const fs::path rank_map = level_folder(level) / "DM";
    if (fs::exists(rank_map) && !group.first_header.filename().string().starts_with("pml"))
      add_rank_map(rank_map, one);
    if (group.is_summed) {
      for (Json& field : group.fields) field["dst_nghost"] = field.value("nghost", Json(2));
      one["variants"] = {"sum_gather", "amrex_sum"};
      imported_.assume(
          "Currents and charge are summed from and into all their ghosts, and other fields are "
          "filled.");
    } else if (!run_.is_plotfile && fs::exists(folder_ / "WarpXHeader")) {
      one["variants"] = {"fill", "amrex_fill"};
    }
    if (!group.fields.empty()) {
      one["fields"] = group.fields;
      imported_.assume("Doubles, with all stored ghosts active: set precision and active_nghost.");
    }
    imported_.cases.push_back(std::move(one));
  }

  void add_rank_map(const fs::path& path, Json& one) {
    const std::string& text = read_(path.string());
    try {
      const int ranks = parse_rank_map(text).ranks;
      if (ranks == 1) return;
      one["ranks_file"] = path_text(path);
      imported_.assume(fmt::format(
          "The run's own rank for each box on {} ranks, and ours on any other count.", ranks));
    } catch (const InputError& error) {
      throw error.within(path.string());
    }
  }

  fs::path folder_;
  const FileReader& read_;
  RunFolder run_;
  std::optional<Box> whole_level_0_;
  Imported imported_;
};

}  // namespace

Imported import_folder(const fs::path& folder, const FileReader& read) {
  return FolderImporter(folder, read).run();
}

Imported import_box_file(const fs::path& path, const FileReader& read) {
  Imported imported;
  BoxFile file = read_box_file(path, read);
  const bool is_checkpoint = file.form == BoxFile::Form::checkpoint_header;
  const bool is_fine = level_of_folder(fs::absolute(path).parent_path()).value_or(0) > 0;
  const BoxList& first = file.levels.front();
  for (int level = 0; level < std::ssize(file.levels); ++level) {
    BoxList& list = file.levels[level];
    if (list.boxes.empty()) continue;
    if (is_checkpoint && level > 0 && !list.domain && !first.boxes.empty() &&
        fills_bounding_box(first.boxes)) {
      list.domain = refined(bounding_box(first.boxes), 1 << std::min(level, 29), list.dimensions);
      imported.assume("Each level is twice as fine as the last.");
    }
    Json source{{"boxes_file", path_text(path)}};
    if (file.levels.size() > 1) source["level"] = level;
    if (file.form == BoxFile::Form::fixed_grids && remove_overlaps(list.boxes)) {
      source = nullptr;
      imported.assume("Where boxes overlap, the earlier one has the cells.");
    }
    const std::string name =
        file.levels.size() > 1 ? fmt::format("level {}", level) : path.filename().string();
    Json& one = imported.cases.emplace_back(
        describe_boxes(name, list, level == 0 && !is_fine, source, imported));
    if (file.form == BoxFile::Form::field_header) {
      one.update(describe_field(file, imported));
    } else if (list.nodal != Flags3{}) {
      one["nodal"] = by_direction(list.nodal, list.dimensions);
      imported.assume("One component with 2 ghosts: set nghost and ncomp to those of your field.");
    } else {
      imported.assume(unknown_field);
    }
  }
  if (file.form == BoxFile::Form::fixed_grids)
    imported.assume(
        "The boxes as they are written, counted from level 0. As amr.initial_grid_file they start "
        "at level 1, and AMReX refines them.");
  return imported;
}

}  // namespace halobench::bench
