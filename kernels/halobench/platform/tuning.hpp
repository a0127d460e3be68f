#pragma once

#include <array>
#include <bit>
#include <string>

#include "halobench/input_error.hpp"

// Launch shapes and thresholds for a GPU. The defaults are estimates: none has been measured.
// Each is used when work is planned or launched, and none changes a reproducible result.
namespace halobench {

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
