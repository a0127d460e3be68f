#include "halobench/grid/detail/agreement.hpp"

#include <algorithm>

#include "halobench/input_error.hpp"
#include "halobench/platform/fingerprint.hpp"

namespace halobench::detail {

void require_common_shapes(MPI_Comm comm, const std::vector<const FieldShape*>& shapes,
                           const std::vector<CommonArgument>& other) {
  const bool is_foreign = std::ranges::any_of(shapes, [&](const FieldShape* shape) {
    return shape->rank() != rank_in(comm) || shape->layout().ranks() != size_of(comm);
  });
  if (reduce_over(comm, is_foreign ? 1 : 0, MPI_MAX) != 0) {
    throw InputError("comm: its rank or size is not the shape's; build the shape for this comm");
  }
  const auto of_options = [&](auto member) {
    Fingerprint all;
    for (const FieldShape* shape : shapes) all.add(shape->options().*member);
    return all.value();
  };
  Fingerprint layouts;
  for (const FieldShape* shape : shapes) layouts.add(shape->layout().fingerprint());
  std::vector<CommonArgument> arguments{
      {"number of fields", shapes.size()},
      {"layout (the domain, the boxes, their order or their ranks)", layouts.value()},
      {"nghost", of_options(&FieldOptions::nghost)},
      {"ncomp", of_options(&FieldOptions::ncomp)},
      {"nodal", of_options(&FieldOptions::nodal)},
      {"padding", of_options(&FieldOptions::padding)},
      {"precision", of_options(&FieldOptions::precision)}};
  arguments.insert(arguments.end(), other.begin(), other.end());
  require_agreement(comm, arguments);
}

}  // namespace halobench::detail
