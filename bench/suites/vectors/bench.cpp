#include "suites/vectors/bench.hpp"

#include <algorithm>

#include "suites/vectors/pipeline.hpp"

namespace halobench::bench {

struct VectorsBench::State {
  State(const VectorDesign& design, int n, bool oversubscribes)
      : n_tri(n),
        heap(ExecutionSpace(), oversubscribes ? Heap::unlimited : Heap::free_device_bytes()),
        space(heap, design) {}

  int n_tri;
  Heap heap;
  VectorSpace space;
  Vector<pipeline::Record> records{space};
};

VectorsBench::VectorsBench(const VectorDesign& design, int n_tri, bool oversubscribes)
    : state_(std::make_unique<State>(design, n_tri, oversubscribes)) {}

VectorsBench::~VectorsBench() = default;

std::uint64_t VectorsBench::expected_checksum(int n_tri) {
  return pipeline::reference_checksum(n_tri);
}

void VectorsBench::load_input() {
  state_->records = Vector<pipeline::Record>(state_->space);  // frees the old ones first
  state_->records = pipeline::make_input(state_->space, state_->n_tri);
}

std::uint64_t VectorsBench::run() {
  return pipeline::run(state_->space, state_->records);
}

VectorsBench::Totals VectorsBench::totals() const {
  Totals totals{state_->heap.traffic().allocations, state_->heap.traffic().bytes_copied};
  for (const Side side : {Side::host, Side::device}) {
    const Pool& pool = state_->space.pool(side);
    const auto peak = static_cast<double>(std::max<std::int64_t>(pool.peak_bytes_in_use(), 1));
    totals.pool_over_peak =
        std::max(totals.pool_over_peak, static_cast<double>(pool.held_bytes()) / peak);
  }
  return totals;
}

Crossovers VectorsBench::crossovers() const {
  return state_->space.crossovers();
}

}  // namespace halobench::bench
