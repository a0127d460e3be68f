#include "halobench/deposit/reproducible.hpp"
#include "suites/deposit/depositor.hpp"

namespace halobench::bench {

Depositor make_reproducible(const DepositArrays& arrays) {
  return with_physics<Depositor>(arrays.problem, [&]<class Physics, int Order>() {
    return bind_to<ReproducibleDeposit<Physics, Order>, Physics>(arrays, arrays.problem.tuning);
  });
}

}  // namespace halobench::bench
