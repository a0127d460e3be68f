#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "suites/deposit/problem.hpp"
#include "suites/mirror.hpp"

namespace halobench::bench {
namespace {

/// Charge -1 and mass 1.
class SerialDeposit {
 public:
  SerialDeposit(const DepositProblem& problem, const double* fields, DepositReference& reference)
      : problem_(problem), slice_(problem.slice()), fields_(fields), reference_(reference) {}

  void add(double x, double y, double weight, double ux, double uy, double third) {
    const bool is_on_grid = x >= 0 && x < slice_.hi[0] && y >= 0 && y < slice_.hi[1];
    if (!is_on_grid || !std::isfinite(weight)) {
      ++reference_.rejected;
      return;
    }
    const Spline wx(x, problem_.shape_order);
    const Spline wy(y, problem_.shape_order);
    const double q = -weight;
    const double psi = third;
    const double beam = q / std::sqrt(1 + ux * ux + uy * uy + third * third);
    switch (problem_.kernel) {
      case DepositKernel::current:
        add_plain(wx, wy, {q * ux / psi, q * uy / psi, -q / psi, q});
        break;
      case DepositKernel::explicit_sources:
        add_explicit(wx, wy, q, ux / psi, uy / psi, psi);
        break;
      case DepositKernel::beam:
        add_plain(wx, wy, {beam * third});
        break;
      case DepositKernel::beam_xy:
        add_plain(wx, wy, {beam * ux, beam * uy});
    }
  }

 private:
  [[nodiscard]] std::int64_t index(int i, int j) const {
    return i + slice_.nghost + std::int64_t{j + slice_.nghost} * slice_.stored(0);
  }

  void add_plain(const Spline& wx, const Spline& wy, std::initializer_list<double> amounts) {
    for (int j = wy.first; j <= wy.last(); ++j) {
      for (int i = wx.first; i <= wx.last(); ++i) {
        const double p = wx(i) * wy(j);
        std::size_t at = index(i, j) * amounts.size();
        for (const double amount : amounts)
          reference_.sums[at++].add(amount * p, std::abs(amount * p));
      }
    }
  }

  void add_explicit(const Spline& wx, const Spline& wy, double q, double vx, double vy,
                    double psi) {
    const double g = (1 + 1 / (psi * psi) + vx * vx + vy * vy) / 2;
    const double kappa = -1 / psi;
    // No factor below exceeds this, no field exceeds 1, and a term has four of each.
    const double size = std::abs(q) * (2 * g + 1) * 4 * std::max(1 / psi, 1.0);
    const std::int64_t plane = slice_.plane_size();
    for (int j = wy.first - 1; j <= wy.last() + 1; ++j) {
      for (int i = wx.first - 1; i <= wx.last() + 1; ++i) {
        const std::int64_t at = index(i, j);
        const double bz = fields_[at];
        const double ez = fields_[at + plane];
        const double e1 = fields_[at + 2 * plane];
        const double e2 = fields_[at + 3 * plane];
        const double p = wx(i) * wy(j);
        const double dx = (wx(i + 1) - wx(i - 1)) / 2 * wy(j);
        const double dy = (wy(j + 1) - wy(j - 1)) / 2 * wx(i);
        const double reach = p + (wx(i + 1) + wx(i - 1)) * wy(j) + (wy(j + 1) + wy(j - 1)) * wx(i);
        const double sx = p * kappa * (bz * vy + ez * vx + e1 * (g - vx * vx) - e2 * vx * vy) +
                          dx * (g - vx * vx - 1) - dy * vx * vy;
        const double sy = p * kappa * (bz * vx - ez * vy + e1 * vx * vy - e2 * (g - vy * vy)) +
                          dx * vx * vy - dy * (g - vy * vy - 1);
        reference_.sums[2 * at].add(q * sx, size * reach);
        reference_.sums[2 * at + 1].add(q * sy, size * reach);
      }
    }
  }

  const DepositProblem& problem_;
  Slice slice_;
  const double* fields_;
  DepositReference& reference_;
};

}  // namespace

DepositReference::DepositReference(const DepositProblem& problem, const DepositInputs& inputs)
    : sums(problem.slice().plane_size() * problem.outputs()) {
  const auto arrays = on_host(inputs.arrays);
  const auto fields = on_host(inputs.fields);
  const auto [count, x, y, weight, u] = inputs.particles_in(arrays.data());
  SerialDeposit deposit(problem, fields.data(), *this);
  for (std::int64_t p = 0; p < count; ++p)
    deposit.add(x[p], y[p], weight[p], u[0][p], u[1][p], u[2][p]);
}

}  // namespace halobench::bench
