#include "halobench/deposit/global.hpp"
#include "halobench/deposit/shared.hpp"
#include "suites/deposit/depositor.hpp"

namespace halobench::bench {

Depositor make_global(const DepositArrays& arrays) {
  return with_physics<Depositor>(arrays.problem, [&]<class Physics, int Order>() {
    return bind_to<GlobalDeposit<Physics, Order>, Physics>(arrays);
  });
}

Depositor make_shared_tiles(const DepositArrays& arrays) {
  return with_physics<Depositor>(arrays.problem, [&]<class Physics, int Order>() {
    using Method = SharedDeposit<Physics, Order>;
    return bind_to<Method, Physics>(arrays,
                                    arrays.problem.tile_size.value_or(Method::published_tile_size));
  });
}

int largest_tile_size(const DepositProblem& problem) {
  return with_physics<int>(problem, [&]<class Physics, int Order>() {
    return SharedDeposit<Physics, Order>::largest_tile_size();
  });
}

}  // namespace halobench::bench
