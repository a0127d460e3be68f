#pragma once

#include <cstdint>

#include "suites/vectors/arithmetic.hpp"

// The pipeline's kernels. They are not lambdas, which nvcc would call through a pointer for each
// element when a step runs on the host.
namespace halobench::bench::pipeline {

struct MakeInput {
  Record* records;

  KOKKOS_FUNCTION void operator()(int at) const { records[at] = input_record(at); }
};

struct Bound {
  const Record* records;
  Bounds* bounds;
  int round;

  KOKKOS_FUNCTION void operator()(int at) const { bounds[at] = bounds_of(records[at], round); }
};

/// Flags, scans and compacts. `flags` has `picks(at)`, and `keep(at, place)`.
template <class Flags>
struct Select {
  Flags flags;
  int last;
  int* counter;

  KOKKOS_FUNCTION void operator()(int at, int& count, bool is_final) const {
    const bool is_picked = flags.picks(at);
    if (is_final && is_picked) flags.keep(at, count);
    count += is_picked ? 1 : 0;
    if (is_final && at == last) *counter = count;
  }
};

struct OverlappingBounds {
  Sieve sieve;
  const Bounds* bounds;
  int* indices;
  Word* summaries;

  [[nodiscard]] KOKKOS_FUNCTION bool picks(int at) const {
    return sieve.picks(summary_of(bounds[at]));
  }
  KOKKOS_FUNCTION void keep(int at, int place) const {
    indices[place] = at;
    summaries[place] = summary_of(bounds[at]);
  }
};

struct BadRecords {
  Sieve sieve;
  const Record* records;
  int* indices;

  [[nodiscard]] KOKKOS_FUNCTION bool picks(int at) const { return sieve.picks(records[at][0]); }
  KOKKOS_FUNCTION void keep(int at, int place) const { indices[place] = at; }
};

struct WeighPicks {
  const int* indices;
  const Word* summaries;

  KOKKOS_FUNCTION void operator()(int at, std::uint64_t& sum) const {
    sum += weigh(summaries[at] + indices[at], at);
  }
};

struct GatherWord {
  const Record* records;
  std::uint64_t stride;  ///< in 2^-32 of a record
  int word;
  Word* gathered;

  KOKKOS_FUNCTION void operator()(int at) const { gathered[at] = records[at * stride >> 32][word]; }
};

struct Stir {
  const Word* words;
  Word* stirred;

  KOKKOS_FUNCTION void operator()(int at) const { stirred[at] = stir(words[at], at); }
};

struct RunningSum {
  const Word* words;
  Word* sums;

  KOKKOS_FUNCTION void operator()(int at, Word& sum, bool is_final) const {
    sum += words[at];
    if (is_final) sums[at] = sum;
  }
};

struct Update {
  Record* records;

  KOKKOS_FUNCTION void operator()(int at) const { update(records[at]); }
};

struct Build {
  const Words<3>* corners;
  const Words<3>* normals;
  const Words<5>* origins;
  Record* records;

  KOKKOS_FUNCTION void operator()(int at) const {
    records[at] = record_of(corners[at], normals[at], origins[at]);
  }
};

struct Permute {
  const Record* records;
  const int* order;
  Record* sorted;

  KOKKOS_FUNCTION void operator()(int at) const { sorted[at] = records[order[at]]; }
};

struct WeighRecords {
  const Record* records;

  KOKKOS_FUNCTION void operator()(int at, std::uint64_t& sum) const {
    sum += weigh(records[at], at);
  }
};

}  // namespace halobench::bench::pipeline
