#include "suites/halo/from_files.hpp"

#include <algorithm>
#include <string>

#include "config/amrex/run_folder.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

template <class T>
Value::List first_of(const std::array<T, 3>& values, int count) {
  return {values.begin(), values.begin() + count};
}

/// As it was written: one entry for a scalar, and none if it was left out.
Value::List entries_of(const Workload& given, const std::string& key) {
  const Value* const value = given.lookup(key);
  if (value == nullptr) return {};
  return std::holds_alternative<Value::List>(value->held) ? value->as<Value::List>()
                                                          : Value::List{value->as<double>()};
}

/// With no `n_cell`: the domain that is stated, or else the one that the boxes fill.
void imply_domain(const Workload& given, const BoxList& list, Values& implied) {
  const Value::List wraps = entries_of(given, "periodic");
  if (wraps.empty() && list.periodic)
    implied.set("periodic", first_of(*list.periodic, list.dimensions));
  const auto path = given.get<std::string>("boxes_file");
  const bool is_fine =
      given.find<int>("level").value_or(0) > 0 ||
      level_of_folder(std::filesystem::absolute(path).parent_path()).value_or(0) > 0;
  const bool is_periodic = wraps.empty() ? list.periodic != Flags3{} : std::ranges::max(wraps) > 0;
  if (!list.domain && is_periodic && (is_fine || !fills_bounding_box(list.boxes))) {
    throw InputError(
        "n_cell: " + path + " states no domain, and its boxes " +
        (is_fine ? "are of a refined level" : "fill none") +
        ", so it is unknown where they wrap round; give n_cell, or set periodic to false");
  }
  const Box cells = list.domain.value_or(bounding_box(list.boxes));
  implied.set("n_cell", first_of(cells.extent(), list.dimensions));
  if (given.lookup("domain_lo") == nullptr)
    implied.set("domain_lo", first_of(cells.lo, list.dimensions));
}

}  // namespace

BoxList read_listed_boxes(const Workload& workload) try {
  const auto path = workload.get<std::string>("boxes_file");
  BoxFile file = read_box_file(path, workload.read_file);
  const auto level = workload.find<int>("level");
  const std::string count = std::to_string(file.levels.size());
  if (!level && file.levels.size() > 1)
    throw InputError(path + ": it has " + count +
                     R"( lists of boxes; choose one with "level", or keep one)");
  if (level.value_or(0) >= std::ssize(file.levels) || file.levels[level.value_or(0)].boxes.empty())
    throw InputError(path + ": it has no boxes for that level; it lists " + count +
                     ", counted from 0");
  return std::move(file.levels[level.value_or(0)]);
} catch (const InputError& error) {
  throw error.within("boxes_file");
}

Values values_implied_by_file(const Workload& given) {
  Values implied;
  if (given.lookup("boxes_file") == nullptr) return implied;
  const BoxList list = read_listed_boxes(given);
  const Value::List n_cell = entries_of(given, "n_cell");
  int dimensions = list.dimensions;
  if (n_cell.empty()) {
    imply_domain(given, list, implied);
  } else if (!std::holds_alternative<Value::List>(given.lookup("n_cell")->held)) {
    implied.set("n_cell", Value::List(list.dimensions, n_cell.front()));
  } else {
    dimensions = static_cast<int>(n_cell.size());
    if (dimensions > list.dimensions &&
        *std::max_element(n_cell.begin() + list.dimensions, n_cell.end()) > 1) {
      throw InputError("n_cell: the boxes of " + given.get<std::string>("boxes_file") + " are " +
                       std::to_string(list.dimensions) +
                       "D; give as many entries, or leave it out");
    }
  }
  if (given.lookup("nodal") == nullptr && given.lookup("fields") == nullptr)
    implied.set("nodal", first_of(list.nodal, dimensions));
  return implied;
}

}  // namespace halobench::bench
