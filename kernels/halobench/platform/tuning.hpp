#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>

#include "halobench/input_error.hpp"

// Launch shapes and thresholds. None changes a reproducible result.
namespace halobench {

/// How a kernel's work is dealt to threads. It is the one switch between the two ways, for every
/// kernel. The GPU's way also runs on a CPU, slowly, so that it can be tested there.
enum class Schedule : std::uint8_t { cpu, gpu };

/// For the CPU's schedule. They were chosen for two Zen 5 cores, and no other CPU has been timed.
namespace cpu_tuning {

/// A halo tile spans this many rows in y and z, so that the ends of its rows stay in L2.
inline constexpr int halo_bar_rows = 16;
/// The same for the published sums, whose tiles must each have one thread.
inline constexpr int halo_sum_tile_rows = 32;
/// A batch of halo tiles touches about this many cache lines, so that threads get equal shares.
inline constexpr int halo_lines_per_batch = 128;
/// One thread moves this many lines sooner than it could wake the others.
inline constexpr int halo_serial_lines = 4096;

/// Up to this many items, one thread sorts them sooner than it could wake another.
inline constexpr int sort_items_per_thread = 4096;
/// A pass of the radix sort takes up to this many bits, so that its counters stay in L1.
inline constexpr int sort_digit_bits = 11;

/// Up to this many particles, one thread deposits them without binning.
inline constexpr int deposit_serial_particles = 1024;
/// A slice's tile is 2^7 cells wide, so that particles in rows are read as long runs.
inline constexpr int slice_tile_width_shift = 7;
/// Its sums take up to this much, so that they stay in L2.
inline constexpr unsigned slice_tile_bytes = 128 << 10;
/// Clearing and emptying this many cells of a tile costs as much as adding one particle without it.
inline constexpr int slice_cells_per_lone_particle = 32;
inline constexpr int slice_exact_cells_per_lone_particle = 12;
/// Exact sums look for isolated particles if the grid has room for this many stencils for each.
inline constexpr int slice_stencils_per_isolated = 6;
/// A crowded tile is cut into tasks of no fewer chunks than this, as each task empties a whole
/// tile.
inline constexpr int deposit_least_chunks_per_task = 128;

/// A box's tile spans 2^shift cells. Its sums then stay in L2.
inline constexpr std::array<int, 3> box_tile_shift{4, 3, 3};
/// Clearing and emptying this many points of such a tile costs as much as adding a term without it.
inline constexpr int box_points_per_lone_term = 3;

}  // namespace cpu_tuning

// The rest is for the GPU's schedule, and can be set at run time. docs/measurements-h100.md says
// which defaults have been measured.

/// The name, range and meaning of one member of `Tuning`.
template <class Tuning>
struct TuningSetting {
  using Member = int Tuning::*;

  const char* name;
  Member member;
  int min;
  int max;
  const char* help;
  bool is_power_of_two = false;
};

struct HaloTuning {
  static constexpr int by_back_end = -1;
  static constexpr int max_rows_per_thread = 4;

  /// Two loads in flight hide latency, and leave a thread within 32 registers.
  int rows_per_thread = 2;
  /// Four warps fill a thread block.
  int warps_per_turn = 4;
  /// On NVIDIA, writing part of a line that is not in L2 costs more than reading the line and then
  /// writing. On AMD, a thread would wait for each such read.
  int read_before_write = by_back_end;
  /// About 40 us over PCIe 4, against some 10 us to start a copy and wait for it.
  int stage_bytes = 1 << 20;

  static constexpr auto settings() {
    return std::to_array<TuningSetting<HaloTuning>>({
        {"rows_per_thread", &HaloTuning::rows_per_thread, 1, max_rows_per_thread,
         "Rows that a thread moves", true},
        {"warps_per_turn", &HaloTuning::warps_per_turn, 1, 1 << 20,
         "Warps that a box gets before its neighbour in x has a turn"},
        {"read_before_write", &HaloTuning::read_before_write, by_back_end, 1,
         "Whether a fill reads narrow ghost rows first; -1 is yes under CUDA alone"},
        {"stage_bytes", &HaloTuning::stage_bytes, 1024, 1 << 30,
         "Size of a stage of the staged transport"},
    });
  }
};

struct DepositTuning {
  /// With 32 cells across, a cell for each of 256 threads.
  int tile_height = 8;
  /// A task's lists then take 16 KiB of scratch memory.
  int chunks_per_task = 256;
  /// Lower than the chunks' 8192 particles, so that a narrow beam makes enough tasks.
  int copies_per_task = 2048;
  /// Past two and a half chunks, copying moves less than reading in place.
  int max_span = 80;
  int counter_sets = 16;
  int binning_threads = 256;
  int binning_chunks = 64;
  /// A GPU adds this many atomically, wherever they are, in less time than binning's launches take.
  int max_atomic_particles = 16'384;

  static constexpr auto settings() {
    return std::to_array<TuningSetting<DepositTuning>>({
        {"tile_height", &DepositTuning::tile_height, 2, 16, "Rows of a tile, 32 cells wide", true},
        {"chunks_per_task", &DepositTuning::chunks_per_task, 16, 256,
         "Most chunks of 32 particles that a team reads in place"},
        {"copies_per_task", &DepositTuning::copies_per_task, 256, 8192,
         "Most copied particles that a team sums"},
        {"max_span", &DepositTuning::max_span, 0, 256,
         "A chunk is copied if its tiles would read more particles than this in all"},
        {"counter_sets", &DepositTuning::counter_sets, 1, 64,
         "Counters that binning keeps for each tile"},
        {"binning_threads", &DepositTuning::binning_threads, 32, 1024, "Threads of a binning team",
         true},
        {"binning_chunks", &DepositTuning::binning_chunks, 8, 256,
         "Chunks that a binning team takes"},
        {"max_atomic_particles", &DepositTuning::max_atomic_particles, 0, 1 << 30,
         "Up to this many particles, adaptive adds atomically without binning"},
    });
  }
};

/// Throws InputError, with `prefix` before the name of a member that is out of range.
template <class Tuning>
void require_valid_tuning(const Tuning& tuning, const std::string& prefix = "tuning.") {
  for (const TuningSetting<Tuning>& setting : Tuning::settings()) {
    const int value = tuning.*setting.member;
    if (value >= setting.min && value <= setting.max &&
        (!setting.is_power_of_two || std::has_single_bit(static_cast<unsigned>(value)))) {
      continue;
    }
    throw InputError(prefix + setting.name + ": " + std::to_string(value) + " will not do; use " +
                     (setting.is_power_of_two ? "a power of two from " : "") +
                     std::to_string(setting.min) + " to " + std::to_string(setting.max));
  }
}

}  // namespace halobench
