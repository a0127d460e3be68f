// A variant of the kind `halo`: a fill that launches a kernel for each pair of neighbouring boxes.
#include <Kokkos_Core.hpp>
#include <halobench/harness.hpp>
#include <vector>

namespace {

using namespace halobench;
using namespace halobench::bench;

/// The ghosts `points` of one box take the values of another, whose indices are lower by `shift`.
struct Copy {
  BoxView to;
  BoxView from;
  Box points;
  Index3 shift;

  void launch() const {
    using Policy =
        Kokkos::MDRangePolicy<Kokkos::Rank<3, Kokkos::Iterate::Left, Kokkos::Iterate::Left>>;
    const auto& [lo, hi] = points;
    const BoxView target = to;
    BoxView source = from;
    for (int axis = 0; axis < 3; ++axis) source.lo[axis] += shift[axis];
    Kokkos::parallel_for(
        "fill_by_pairs", Policy({lo[0], lo[1], lo[2]}, {hi[0] + 1, hi[1] + 1, hi[2] + 1}),
        KOKKOS_LAMBDA(int i, int j, int k) { target(i, j, k) = source(i, j, k); });
  }
};

Exchange set_up(const HaloSetup& setup) {
  const FieldShape& shape = setup.shape;
  const Field field(ExecutionSpace(), shape);
  std::vector<Copy> copies;
  for (const int box : shape.local_boxes()) {
    const Box stored = shape.storage(box).points;
    shape.for_each_image(stored, {}, [&](int other, const Index3& shift) {
      if (other == box && shift == Index3{}) return;
      const Box points = intersection(stored, shape.valid(other).shifted(shift));
      copies.push_back({field.view(box), field.view(other), points, shift});
    });
  }
  // The function keeps the field alive.
  const auto call = [field, copies] {
    for (const Copy& copy : copies) copy.launch();
  };
  return {.boxes = boxes_of(field), .call = call};
}

SkipReason skip_reason(const Workload& workload, const HaloOptions& /*options*/,
                       const TransportSupport& /*support*/) {
  if (workload.ranks > 1) return "it sends no messages";
  if (workload.get<int>("ncomp") > 1 || workload.get<Flags3>("nodal") != Flags3{})
    return "it takes one cell-centred component";
  return std::nullopt;
}

const bool is_added = add_halo_variant({.name = "fill_by_pairs",
                                        .help = "A kernel for each pair of boxes",
                                        .method = HaloMethod::fill,
                                        .set_up = set_up,
                                        .skip_reason = skip_reason});

}  // namespace
