#include "halobench/deposit/adaptive.hpp"
#include "suites/deposit/depositor.hpp"

namespace halobench::bench {

Depositor make_adaptive(const DepositArrays& arrays) {
  return with_physics<Depositor>(arrays.problem, [&]<class Physics, int Order>() {
    return bind_to<AdaptiveDeposit<Physics, Order>, Physics>(arrays, arrays.problem.tuning);
  });
}

}  // namespace halobench::bench
