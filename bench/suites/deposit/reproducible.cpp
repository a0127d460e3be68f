#include "halobench/deposit/reproducible.hpp"

#include "suites/deposit/depositor.hpp"

namespace halobench::bench {

std::unique_ptr<Depositor> make_reproducible(const DepositArrays& arrays) {
  return with_physics<std::unique_ptr<Depositor>>(arrays.problem, [&]<class Physics, int Order>() {
    return std::make_unique<BoundDepositor<ReproducibleDeposit<Physics, Order>, Physics>>(
        arrays, arrays.problem.tuning);
  });
}

}  // namespace halobench::bench
