#include "config/amrex/box_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/amrex/scanner.hpp"
#include "halobench/grid/layout.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

int read_count(Scanner& scanner, int most, const char* things) {
  const int count = scanner.integer();
  if (count < 0 || count > most)
    scanner.fail(fmt::format("it announces {} {}; the limit is {}", count, things, most));
  return count;
}

void read_box(Scanner& scanner, BoxList& list) {
  const auto [box, type, dimensions] = scanner.box();
  const Flags3 nodal{type[0] == 1, type[1] == 1, type[2] == 1};
  if (list.boxes.empty()) {
    list.dimensions = dimensions;
    list.nodal = nodal;
  } else if (dimensions != list.dimensions || nodal != list.nodal) {
    scanner.fail(
        "this box has other directions or another index type than the first; make them alike");
  }
  if (list.boxes.emplace_back(Box{box.lo, box.hi - type}).empty())
    scanner.fail("this box has no cells; put its high corner above its low one");
}

/// In a list without brackets, AMReX passes over what follows a count or a box on its line.
void skip_remark(Scanner& scanner) {
  Scanner ahead = scanner;
  const Scanner remark(ahead.line());
  if (!remark.sees("(") && !remark.sees("0")) scanner = ahead;
}

BoxList read_boxes(Scanner& scanner, int count, bool has_remarks) {
  BoxList list;
  if (has_remarks) skip_remark(scanner);
  while (scanner.sees("(") && !scanner.sees("(00") && std::ssize(list.boxes) <= count) {
    read_box(scanner, list);
    if (has_remarks) skip_remark(scanner);
  }
  if (std::ssize(list.boxes) == count) return list;
  scanner.fail(
      fmt::format("the count says {} boxes, but {} follow; {}", count,
                  std::ssize(list.boxes) > count ? "more" : std::to_string(list.boxes.size()),
                  scanner.at_end() ? "the file was cut short" : "make them agree"));
}

BoxList read_counted_boxes(Scanner& scanner) {
  return read_boxes(scanner, read_count(scanner, max_boxes, "boxes"), true);
}

/// As `writeOn` or `<<` prints it. Like AMReX, this does without the last bracket.
BoxList read_box_array(Scanner& scanner) {
  scanner.expect("(");
  const bool is_printed = scanner.accept("BoxArray");
  if (is_printed) {
    scanner.expect("maxbox");
    scanner.expect("(");
  }
  const int count = read_count(scanner, max_boxes, "boxes");
  if (!scanner.find("(") && count > 0) scanner.expect("(");  // past a hash, which means nothing
  if (is_printed && scanner.sees("(0)")) scanner.tuple();
  BoxList list = read_boxes(scanner, count, false);
  scanner.accept(")");
  return list;
}

/// Moves to the next BoxArray with boxes, if there is one.
bool find_box_array(Scanner& scanner) {
  for (; scanner.find("("); scanner.accept("(")) {
    if (scanner.sees("(00((") || scanner.sees("(BoxArray")) return true;
  }
  return false;
}

BoxFile read_field_header(Scanner& scanner) {
  BoxFile file{BoxFile::Form::field_header};
  scanner.integer();  // the version
  scanner.integer();  // how the data were spread over files
  file.ncomp = scanner.integer();
  const bool is_by_direction = scanner.sees("(");
  if (is_by_direction) {
    file.nghost = scanner.tuple();
  } else {
    file.nghost.fill(scanner.integer());
  }
  const BoxList& list = file.levels.emplace_back(read_box_array(scanner));
  std::fill(file.nghost.begin() + list.dimensions, file.nghost.end(), 0);
  if (scanner.integer() != std::ssize(list.boxes))
    scanner.fail("it lists data for other boxes than its own");
  for (std::size_t box = 0; box < list.boxes.size(); ++box) {
    scanner.expect("FabOnDisk:");
    scanner.line();
  }
  return file;
}

BoxFile read_fixed_grids(Scanner& scanner) {
  BoxFile file{BoxFile::Form::fixed_grids};
  const int levels = read_count(scanner, max_levels, "levels");
  skip_remark(scanner);
  for (int level = 0; level < levels; ++level) file.levels.push_back(read_counted_boxes(scanner));
  return file;
}

/// That of AMReX's class Amr. A level's boxes follow its geometry, which ends in its domain and
/// periodicity. The lists of the level's states repeat them.
BoxFile read_amr_checkpoint(Scanner& scanner) {
  BoxFile file{BoxFile::Form::checkpoint_header};
  for (; scanner.find("(("); scanner.accept("(")) {
    if (!scanner.sees("((0,") && !scanner.sees("((0)")) continue;
    const Box domain = scanner.box().box;
    if (!scanner.accept("P")) continue;
    const Index3 wraps = scanner.tuple();
    if (!scanner.sees("(00((")) continue;
    BoxList& level = file.levels.emplace_back(read_box_array(scanner));
    level.domain = domain;
    level.periodic = {wraps[0] != 0, wraps[1] != 0, wraps[2] != 0};
  }
  return file;
}

bool starts_field_header(const Scanner& scanner) {
  return scanner.sees("0000(00") || scanner.sees("000(0,") || scanner.sees("000(0)");
}

bool starts_fixed_grids(Scanner scanner) {
  if (!scanner.sees("0")) return false;
  scanner.integer();
  skip_remark(scanner);
  if (!scanner.sees("0")) return false;
  scanner.integer();
  skip_remark(scanner);
  return scanner.sees("((");
}

BoxFile read_any_form(Scanner& scanner) {
  if (starts_field_header(scanner)) return read_field_header(scanner);
  if (starts_fixed_grids(scanner)) return read_fixed_grids(scanner);
  if (scanner.accept("CheckPointVersion_")) return read_amr_checkpoint(scanner);
  BoxFile file;
  if (scanner.sees("((") || scanner.sees("0((")) {
    const auto domain = scanner.sees("(") ? std::optional(scanner.box().box) : std::nullopt;
    file.levels.push_back(read_counted_boxes(scanner));
    file.levels.back().domain = domain;
    return file;
  }
  // A code's own checkpoint has a BoxArray for each level, among lines of its own.
  if (scanner.sees("(00")) file.levels.push_back(read_box_array(scanner));
  while (std::ssize(file.levels) <= max_levels && find_box_array(scanner))
    file.levels.push_back(read_box_array(scanner));
  if (file.levels.size() > 1) file.form = BoxFile::Form::checkpoint_header;
  return file;
}

}  // namespace

bool is_box_file(const std::string& text) {
  Scanner scanner(text);
  return starts_field_header(scanner) || starts_fixed_grids(scanner) || scanner.sees("((") ||
         scanner.sees("0((") || scanner.sees("(00") || find_box_array(scanner);
}

BoxFile parse_box_file(const std::string& text) {
  Scanner scanner(text);
  BoxFile file = read_any_form(scanner);
  if (std::ssize(file.levels) > max_levels)
    throw InputError(fmt::format("it lists over {} levels; is it the right file?", max_levels));
  if (std::ranges::all_of(file.levels, [](const BoxList& level) { return level.boxes.empty(); })) {
    throw InputError(
        "it lists no boxes; name a MultiFab's *_H header, a fixed-grid file, or a BoxArray such as "
        "(1 0 ((0,0,0) (7,7,7) (0,0,0))), in UTF-8");
  }
  return file;
}

Box bounding_box(const std::vector<Box>& boxes) {
  Box all = boxes.front();
  for (const Box& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) all.lo[axis] = std::min(all.lo[axis], box.lo[axis]);
    all.hi = elementwise_max(all.hi, box.hi);
  }
  return all;
}

bool fills_bounding_box(const std::vector<Box>& boxes) {
  const auto cells_in = [](const Box& box) {
    const Index3 n = box.extent();
    return static_cast<__int128_t>(n[0]) * n[1] * n[2];
  };
  __int128_t cells = 0;
  for (const Box& box : boxes) cells += cells_in(box);
  return cells == cells_in(bounding_box(boxes));
}

RankMap parse_rank_map(const std::string& text) {
  Scanner scanner(text);
  RankMap map{scanner.integer(), {}};
  scanner.expect("(");
  for (int left = read_count(scanner, max_boxes, "boxes"); left > 0; --left) {
    const int rank = map.rank_of_box.emplace_back(scanner.integer());
    if (rank < 0 || rank >= map.ranks)
      scanner.fail(fmt::format("there is no rank {} among {}", rank, map.ranks));
  }
  scanner.expect(")");
  return map;
}

}  // namespace halobench::bench
