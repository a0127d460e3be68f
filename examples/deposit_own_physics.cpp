// Deposits charge and flux in a slice, with the same bits for any thread count and particle order.
#include <cstdio>

#include "halobench/deposit/reproducible.hpp"

namespace hb = halobench;
using Array = Kokkos::View<double*>;

namespace {

struct ChargeAndFlux : hb::PlainPhysics<1, 2> {  // one attribute in, two planes out
  double charge = -1;

  [[nodiscard]] KOKKOS_FUNCTION hb::Moments<2> moments(double weight,
                                                       const hb::Doubles<1>& velocity) const {
    return {{charge * weight, charge * weight * velocity[0]}};
  }
};

double total(const Array& plane) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "total", plane.size(), KOKKOS_LAMBDA(int at, double& part) { part += plane(at); }, sum);
  return sum;
}

void deposit_particles() {
  constexpr int count = 1000;
  const Array x("x", count);
  const Array y("y", count);
  const Array weight("weight", count);
  const Array velocity("velocity", count);
  Kokkos::parallel_for(
      "spiral", count, KOKKOS_LAMBDA(int at) {
        x(at) = at * Kokkos::cos(at) / count;
        y(at) = at * Kokkos::sin(at) / count;
        weight(at) = 2;
        velocity(at) = 0.25;
      });

  const hb::ExecutionSpace space;
  const hb::Slice slice{.n_cell = {64, 64}, .lo = {-1, -1}, .hi = {1, 1}, .nghost = 2};
  const Array charge("charge", slice.plane_size());
  const Array flux("flux", slice.plane_size());
  hb::ReproducibleDeposit<ChargeAndFlux, 2> deposit(space,
                                                    slice);  // quadratic; keep it between calls
  const hb::DepositCounts counts =
      deposit.run(space, {count, x.data(), y.data(), weight.data(), {velocity.data()}},
                  {{charge.data(), flux.data()}});
  std::printf("charge %g, flux %g, rejected %d\n", total(charge), total(flux),
              static_cast<int>(counts.rejected));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  deposit_particles();
}
