#pragma once

#include <memory>

#include "halobench/deposit/detail/boxes/method.hpp"
#include "halobench/deposit/detail/boxes/physics.hpp"
#include "halobench/deposit/yee.hpp"

namespace halobench::detail {

struct CurrentRequest {
  const ExecutionSpace& space;
  BoxGrid& grid;
  const YeeOptions& options;
  CurrentUnits units;

  /// Returns `make.template operator()<schedule>(physics)`, for the physics that was asked for.
  template <class Make>
  [[nodiscard]] std::unique_ptr<BoxMethod> make_with(Make make) const {
    std::unique_ptr<BoxMethod> method;
    with_schedule(grid.schedule(), [&]<Schedule How>() {
      with_order<1>(options.shape_order, [&]<int Order>() {
        if (options.scheme == CurrentScheme::esirkepov) {
          method = make.template operator()<How>(EsirkepovCurrent<Order>{{units}});
        } else {
          method = make.template operator()<How>(DirectCurrent<Order>{{units}});
        }
      });
    });
    return method;
  }
};

// Each has a source file of its own: they compile slowly, and the exact one needs other flags.
std::unique_ptr<BoxMethod> make_published_current(const CurrentRequest& request);
std::unique_ptr<BoxMethod> make_adaptive_current(const CurrentRequest& request);
std::unique_ptr<BoxMethod> make_exact_current(const CurrentRequest& request);

}  // namespace halobench::detail
