#include "halobench/deposit/detail/boxes/currents.hpp"
#include "halobench/deposit/detail/boxes/methods.hpp"

namespace halobench::detail {

std::unique_ptr<BoxMethod> make_published_current(const CurrentRequest& request) {
  if (request.options.method == YeeMethod::global) {
    return request.make_with([&]<Schedule How, class Physics>(const Physics& physics) {
      return std::make_unique<AtomicBoxMethod<Physics>>(request.space, request.grid, physics);
    });
  }
  return request.make_with([&]<Schedule How, class Physics>(const Physics& physics) {
    return std::make_unique<TiledBoxMethod<Physics, true, How>>(request.space, request.grid,
                                                                physics, request.options.tuning);
  });
}

}  // namespace halobench::detail
