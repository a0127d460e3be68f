#include "halobench/deposit/detail/boxes/currents.hpp"
#include "halobench/deposit/detail/boxes/methods.hpp"

namespace halobench::detail {

std::unique_ptr<BoxMethod> make_adaptive_current(const CurrentRequest& request) {
  return request.make_with([&]<Schedule How, class Physics>(const Physics& physics) {
    return std::make_unique<TiledBoxMethod<Physics, false, How>>(request.space, request.grid,
                                                                 physics, request.options.tuning);
  });
}

}  // namespace halobench::detail
