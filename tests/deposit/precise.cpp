#include "precise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "../kernels/spline.hpp"

namespace halobench::test {
namespace {

using Real = long double;

/// One particle's weights in one cell.
struct Share {
  Real p;
  Real dx;
  Real dy;
  Real reach;  ///< no smaller than any part of the three
};

std::vector<Real> plain_amounts(const Particle& particle, Kernel kernel) {
  const Real w = particle.weight;
  const Real ux = particle.attributes[0];
  const Real uy = particle.attributes[1];
  const Real third = particle.attributes[2];
  if (kernel == Kernel::users) return {w, w * ux, w * uy};
  if (kernel == Kernel::current) return {-w * ux / third, -w * uy / third, w / third, -w};
  const Real gamma = std::sqrt(1 + ux * ux + uy * uy + third * third);
  return {-w * ux / gamma, -w * uy / gamma};
}

void add_explicit(const Particle& particle, const Share& share, const std::array<Real, 4>& fields,
                  PreciseSum& sx, PreciseSum& sy) {
  const Real psi = particle.attributes[2];
  const Real vx = particle.attributes[0] / psi;
  const Real vy = particle.attributes[1] / psi;
  const Real g = (1 + 1 / (psi * psi) + vx * vx + vy * vy) / 2;
  const Real q = -particle.weight;
  const auto [bz, ez, e1, e2] = fields;
  const auto [p, dx, dy, reach] = share;
  const Real size = std::abs(q) * reach * 16;
  sx.add(q * (-p / psi * (bz * vy + ez * vx + e1 * (g - vx * vx) - e2 * vx * vy) +
              dx * (g - vx * vx - 1) - dy * vx * vy),
         size);
  sy.add(q * (-p / psi * (bz * vx - ez * vy + e1 * vx * vy - e2 * (g - vy * vy)) + dx * vx * vy -
              dy * (g - vy * vy - 1)),
         size);
}

/// Calls `visit(at, share)` for the stored cells that the particle reaches.
template <class Visit>
void for_each_share(const Slice& slice, const Particle& particle, int order, Visit visit) {
  const double per_x = slice.n_cell[0] / (slice.hi[0] - slice.lo[0]);
  const double per_y = slice.n_cell[1] / (slice.hi[1] - slice.lo[1]);
  const double u = (particle.x - slice.lo[0]) * per_x;
  const double v = (particle.y - slice.lo[1]) * per_y;
  const auto wx = [&](int i) { return spline(order, u - (i + 0.5L)); };
  const auto wy = [&](int j) { return spline(order, v - (j + 0.5L)); };
  const int g = slice.nghost;
  const auto own_i = static_cast<int>(u);
  const auto own_j = static_cast<int>(v);
  for (int j = own_j - g; j <= own_j + g; ++j) {
    for (int i = own_i - g; i <= own_i + g; ++i) {
      const Real reach = wx(i) * wy(j) + (wx(i + 1) + wx(i - 1)) * wy(j) * per_x +
                         (wy(j + 1) + wy(j - 1)) * wx(i) * per_y;
      if (reach == 0) continue;
      visit(i + g + (j + g) * slice.stored(0),
            Share{wx(i) * wy(j), (wx(i + 1) - wx(i - 1)) / 2 * wy(j) * per_x,
                  (wy(j + 1) - wy(j - 1)) / 2 * wx(i) * per_y, reach});
    }
  }
}

}  // namespace

void PreciseSum::add(long double term, long double size) {
  const Real next = sum + term;
  lost += std::abs(sum) > std::abs(term) ? (sum - next) + term : (term - next) + sum;
  sum = next;
  magnitude += size;
  if (size > 0) ++terms;
}

std::vector<PreciseSum> precise_deposit(const Scene& scene, Kernel kernel, int order) {
  const std::int64_t plane = scene.slice.plane_size();
  std::vector<PreciseSum> sums(plane * std::array{3, 4, 2, 2}[static_cast<int>(kernel)]);
  for (const Particle& particle : scene.particles) {
    const std::vector<Real> amounts = plain_amounts(particle, kernel);
    for_each_share(scene.slice, particle, order, [&](int at, const Share& share) {
      if (kernel == Kernel::explicit_sources) {
        const double* const f = &scene.fields[at];
        add_explicit(particle, share, {f[0], f[plane], f[2 * plane], f[3 * plane]}, sums[at],
                     sums[at + plane]);
        return;
      }
      for (int o = 0; o < std::ssize(amounts); ++o) {
        sums[at + o * plane].add(amounts[o] * share.p, std::abs(amounts[o] * share.p));
      }
    });
  }
  return sums;
}

}  // namespace halobench::test
