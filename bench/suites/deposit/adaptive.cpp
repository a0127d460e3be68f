#include "halobench/deposit/adaptive.hpp"

#include "suites/deposit/depositor.hpp"

namespace halobench::bench {

std::unique_ptr<Depositor> make_adaptive(const DepositArrays& arrays) {
  return with_physics<std::unique_ptr<Depositor>>(arrays.problem, [&]<class Physics, int Order>() {
    return std::make_unique<BoundDepositor<AdaptiveDeposit<Physics, Order>, Physics>>(
        arrays, arrays.problem.tuning);
  });
}

}  // namespace halobench::bench
