#include "halobench/memory/vector_space.hpp"

#include "halobench/input_error.hpp"
#include "halobench/memory/crossovers.hpp"

namespace halobench {

VectorSpace::VectorSpace(Heap& heap, const VectorDesign& design)
    : heap_(heap),
      design_(design),
      crossovers_(design.crossovers ? *design.crossovers : measure_crossovers(heap.space())),
      host_pool_(heap, design.mirror.value_or(Place::host), design.pools),
      device_pool_(heap, design.place, design.pools) {
  if (design.place == Place::host || design.mirror.value_or(design.place) == Place::device) {
    throw InputError("design: one side could not reach its vectors; choose other places");
  }
  if (design.copies_least && design.mirror != Place::pinned) {
    throw InputError("design: copies_least has kernels read the mirror; make that pinned");
  }
}

Runner VectorSpace::runner_for(std::int64_t count, bool are_inputs_on_host) const {
  if (!design_.places_by_size || count > crossovers_.host) return Runner::device;
  if (design_.copies_least && !are_inputs_on_host) return Runner::device;
  return count <= crossovers_.serial ? Runner::serial : Runner::host_threads;
}

}  // namespace halobench
