#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/amrex/imported.hpp"
#include "config/amrex/inputs_file.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

class InputsImporter {
 public:
  explicit InputsImporter(const InputsFile& inputs)
      : inputs_(inputs),
        cells_key_(find_cells_key()),
        prefix_(cells_key_.substr(0, cells_key_.rfind('.') + 1)) {
    read_dimensions();
  }

  Imported run() && {
    Json one{{"name", "level 0"}, {"n_cell", n_cell_of(per_direction(cells_key_), dimensions_)}};
    if (has("warpx.numprocs")) {
      one["numprocs"] = by_direction(per_direction("warpx.numprocs"), dimensions_);
      imported_.assume(
          "The boxes of warpx.numprocs on any rank count, though WarpX needs a rank for each.");
    } else {
      add_box_sizes(one);
    }
    one["periodic"] = by_direction(read_periodicity(), dimensions_);
    if (has("amr.max_level") && inputs_.integers("amr.max_level").front() > 0)
      imported_.assume(
          "Level 0 alone, as the finer boxes depend on the run: import a plotfile for those.");
    imported_.assume(unknown_field);
    imported_.cases.push_back(std::move(one));
    return std::move(imported_);
  }

 private:
  [[nodiscard]] bool has(const std::string& key) const { return !inputs_.words(key).empty(); }

  /// A code without AMReX's class AmrMesh has names of its own.
  std::string find_cells_key() {
    if (has("amr.n_cell")) return "amr.n_cell";
    for (const char* name : {"n_cell", "n_cells", "ncell", "ncells", "size"}) {
      const std::vector<std::string> keys = inputs_.keys_named(name);
      if (keys.empty()) continue;
      if (keys.size() > 1) {
        throw InputError(
            fmt::format("amr.n_cell: it is missing, and any of {} could be the cells; add it",
                        fmt::join(keys, ", ")));
      }
      imported_.assume(keys.front() + " gives the cells.");
      return keys.front();
    }
    throw InputError("amr.n_cell: it is missing; import the inputs file that sets it, or add it");
  }

  void read_dimensions() {
    const std::vector<std::string> stated = inputs_.words("geometry.dims");
    if (stated.empty()) {
      const std::size_t entries = inputs_.words(cells_key_).size();
      dimensions_ = entries == 2 ? 2 : 3;
      if (entries == 1) imported_.assume("3D: shorten n_cell if your build has fewer dimensions.");
      return;
    }
    const std::map<std::string, int> known{{"1", 1},  {"2", 2},         {"3", 3},
                                           {"RZ", 2}, {"RCYLINDER", 1}, {"RSPHERE", 1}};
    if (!known.contains(stated.front()))
      throw InputError("geometry.dims: " + quote(stated.front()) +
                       " will not do; use 1, 2, 3 or RZ");
    dimensions_ = known.at(stated.front());
  }

  /// Like AMReX, this ignores entries past the last direction. One entry stands for all.
  template <class T>
  [[nodiscard]] std::array<T, 3> spread(const std::vector<T>& given, const std::string& key) const {
    if (given.size() != 1 && std::ssize(given) < dimensions_)
      throw InputError(
          fmt::format("{}: it has {} values; give {}", key, given.size(), dimensions_));
    std::array<T, 3> values{};
    for (int axis = 0; axis < dimensions_; ++axis)
      values[axis] = given[given.size() == 1 ? 0 : axis];
    return values;
  }
  [[nodiscard]] Index3 per_direction(const std::string& key) const {
    return spread(inputs_.integers(key), key);
  }

  /// The key's list goes by level, and KEY_x, KEY_y and KEY_z replace it for a direction.
  [[nodiscard]] Index3 of_level_0(const std::string& key, int otherwise) const {
    Index3 values{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      const std::string own = key + '_' + "xyz"[axis];
      const std::vector<int> given = inputs_.integers(has(own) ? own : key);
      values[axis] = given.empty() ? otherwise : given.front();
    }
    return values;
  }

  void add_box_sizes(Json& one) {
    const std::string key = prefix_ + "max_grid_size";
    const int usual = dimensions_ == 3 ? 32 : 128;
    const Index3 sizes =
        prefix_ != "amr." && has(key) ? per_direction(key) : of_level_0(key, usual);
    if (!has(key) && of_level_0(key, 0) != sizes) {
      imported_.assume(fmt::format("AMReX's default max_grid_size of {}{}.", usual,
                                   dimensions_ == 3 ? ", which on a GPU is 64" : ""));
    }
    one["max_grid_size"] = by_direction(sizes, dimensions_);
    if (prefix_ != "amr.") return;
    Index3 factors = of_level_0("amr.blocking_factor", 8);
    const Index3 may_split = of_level_0("amr.refine_grid_layout", 1);
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (may_split[axis] == 0)
        factors[axis] = sizes[axis];  // no half of a box is a multiple of that
    }
    one["blocking_factor"] = by_direction(factors, dimensions_);
  }

  Flags3 read_periodicity() {
    Flags3 periodic{};
    const std::string key =
        has(prefix_ + "is_periodic") ? prefix_ + "is_periodic" : "geometry.is_periodic";
    if (has("boundary.field_lo")) {
      const auto kinds = spread(inputs_.words("boundary.field_lo"), "boundary.field_lo");
      for (int axis = 0; axis < dimensions_; ++axis) {
        periodic[axis] =
            std::ranges::equal(kinds[axis], std::string_view("periodic"), {},
                               [](unsigned char letter) { return std::tolower(letter); });
      }
    } else if (has(key)) {
      const Index3 wraps = per_direction(key);
      for (int axis = 0; axis < dimensions_; ++axis) periodic[axis] = wraps[axis] != 0;
    } else {
      imported_.assume("No direction is periodic, which is AMReX's default.");
    }
    return periodic;
  }

  const InputsFile& inputs_;
  Imported imported_;
  std::string cells_key_;
  std::string prefix_;
  int dimensions_ = 3;
};

}  // namespace

Imported import_inputs_file(const std::filesystem::path& path, const FileReader& read) try {
  return InputsImporter(InputsFile(path, read)).run();
} catch (const InputError& error) {
  throw error.within(path.string());
}

}  // namespace halobench::bench
