#include "halobench/halo/detail/warp_schedule.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <tuple>

#include "halobench/platform/spaces.hpp"

namespace halobench::detail {
namespace {

int width(const Region& region) {
  return region.points.extent()[0];
}

/// Regions with equal keys cover the same rows of boxes that are neighbours in x.
auto band_key(const Region& region) {
  const Box& points = region.points;
  return std::tuple(region.box_corner[2], region.box_corner[1], points.lo[2], points.lo[1],
                    points.hi[2], points.hi[1]);
}

/// Sorts regions into bands, which cover the same rows of boxes that are neighbours in x, and calls
/// `visit` on each. A band's regions read and write the same cache lines, so they are best run
/// close together in time.
template <class Visit>
void for_each_band(std::vector<Region>& regions, Visit visit) {
  std::ranges::sort(regions, {}, [&](const Region& region) {
    return std::tuple(band_key(region), region.box_corner[0], region.points.lo[0],
                      region.first_operand);
  });
  for (auto first = regions.begin(); first != regions.end();) {
    const auto last = std::find_if(first, regions.end(), [&](const Region& region) {
      return band_key(region) != band_key(*first);
    });
    visit(std::span<const Region>(first, last));
    first = last;
  }
}

std::uint32_t reciprocal(int divisor) {
  return ((std::uint32_t{1} << 31) - 1) / divisor + 1;
}

/// How many regions at the front of `band` make a sheet.
std::size_t sheet_size(std::span<const Region> band) {
  int columns = width(band[0]);
  std::uint32_t operands = band[0].operand_count;
  std::size_t size = 1;
  for (; size < std::min<std::size_t>(3, band.size()); ++size) {
    columns += width(band[size]);
    operands += band[size].operand_count;
    if (band[size].box_corner != band[0].box_corner || columns > RegionList::max_side ||
        operands > std::numeric_limits<std::uint8_t>::max()) {
      break;
    }
  }
  return size;
}

/// The first warp of a sheet whose operands start at `first_operand`.
Warp describe_sheet(std::span<const Region> sheet, std::size_t first_operand,
                    int widest_read_first) {
  std::array<int, 4> columns{};
  std::array<std::uint32_t, 4> operands{};
  bool reads_first = true;
  for (std::size_t part = 0; part < 3; ++part) {
    const bool exists = part < sheet.size();
    columns[part + 1] = columns[part] + (exists ? width(sheet[part]) : 0);
    operands[part + 1] = operands[part] + (exists ? sheet[part].operand_count : 0);
    reads_first = reads_first && columns[part + 1] - columns[part] <= widest_read_first;
  }
  const Index3 extent = sheet[0].points.extent();
  const bool is_joined = sheet.size() > 1;
  Warp warp{};
  warp.first_operand = static_cast<std::uint32_t>(first_operand);
  warp.operand_count = operands[3];
  warp.reads_first = reads_first ? 1 : 0;
  warp.width_reciprocal = reciprocal(columns[3]);
  warp.height_reciprocal = reciprocal(extent[1]);
  warp.width = static_cast<std::uint16_t>(columns[3]);
  warp.height = static_cast<std::uint16_t>(extent[1]);
  warp.rows = static_cast<std::uint16_t>(extent[1] * extent[2]);
  warp.second_column = static_cast<std::uint16_t>(columns[1]);
  warp.third_column = static_cast<std::uint16_t>(columns[2]);
  warp.second_operand = static_cast<std::uint8_t>(is_joined ? operands[1] : 0);
  warp.third_operand = static_cast<std::uint8_t>(is_joined ? operands[2] : 0);
  return warp;
}

/// Takes a few warps from each sheet in turn.
void append_warps_in_step(std::vector<Warp>& sheets, std::vector<Warp>& warps,
                          const HaloTuning& tuning) {
  const auto is_done = [&](const Warp& next) {
    return next.first_row * tuning.rows_per_thread >= next.rows;
  };
  while (!sheets.empty()) {
    for (Warp& next : sheets) {
      for (int turn = 0; turn < tuning.warps_per_turn && !is_done(next); ++turn) {
        warps.push_back(next);
        const int column = next.first_column + Warp::size;
        next.first_row = static_cast<std::uint16_t>(next.first_row + column / next.width);
        next.first_column = static_cast<std::uint16_t>(column % next.width);
      }
    }
    std::erase_if(sheets, is_done);
  }
}

}  // namespace

std::vector<Warp> schedule_warps(RegionList& work, const HaloTuning& tuning, int value_bytes) {
  const bool reads_narrow_rows =
      tuning.read_before_write == HaloTuning::by_back_end ? on_cuda : tuning.read_before_write == 1;
  const int widest_read_first = reads_narrow_rows ? bytes_per_line / value_bytes - 1 : 0;
  RegionList sorted;
  std::vector<Warp> warps;
  std::vector<Warp> sheets;
  for_each_band(work.regions, [&](std::span<const Region> band) {
    while (!band.empty()) {
      const auto sheet = band.first(sheet_size(band));
      band = band.subspan(sheet.size());
      sheets.push_back(describe_sheet(sheet, sorted.operands.size(), widest_read_first));
      for (const Region& region : sheet) {
        const auto first = work.operands.begin() + region.first_operand;
        sorted.operands.insert(sorted.operands.end(), first, first + region.operand_count);
      }
    }
    append_warps_in_step(sheets, warps, tuning);
  });
  work = std::move(sorted);
  return warps;
}

}  // namespace halobench::detail
