#pragma once

#include <cstdint>

#include "halobench/memory/design.hpp"
#include "halobench/memory/pool.hpp"
#include "halobench/platform/spaces.hpp"

namespace halobench {

/// What the vectors of one design share. It must outlive them, and `heap` must outlive it. For one
/// host thread, and the heap's execution space instance.
class VectorSpace {
 public:
  /// Throws InputError if the host could not reach the design's vectors.
  VectorSpace(Heap& heap, const VectorDesign& design);

  /// Where a step over `count` elements of `inputs` should run.
  template <class... Vectors>
  [[nodiscard]] Step step_for(std::int64_t count, const Vectors&... inputs) const {
    return {heap_.space(), runner_for(count, (inputs.is_current_on_host() && ...))};
  }

  [[nodiscard]] Heap& heap() const { return heap_; }
  [[nodiscard]] const VectorDesign& design() const { return design_; }
  [[nodiscard]] const Crossovers& crossovers() const { return crossovers_; }
  /// In a design with no mirror, the host's pool holds only appended elements.
  [[nodiscard]] Pool& pool(Side side) { return side == Side::host ? host_pool_ : device_pool_; }

 private:
  [[nodiscard]] Runner runner_for(std::int64_t count, bool are_inputs_on_host) const;

  Heap& heap_;
  VectorDesign design_;
  Crossovers crossovers_;
  Pool host_pool_;
  Pool device_pool_;
};

/// Times a small step, and the wait for its result, in each way at doubling sizes. Takes a few
/// milliseconds.
Crossovers measure_crossovers(const ExecutionSpace& space);

}  // namespace halobench
