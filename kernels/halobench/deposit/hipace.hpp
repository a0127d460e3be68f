#pragma once

#include "halobench/deposit/physics.hpp"

// The deposition kernels of HiPACE++, in normalised units. docs/deposition.md has the formulas.
namespace halobench {

/// A plasma particle's motion, from its attributes ux, uy and psi.
struct PlasmaMotion {
  KOKKOS_FORCEINLINE_FUNCTION explicit PlasmaMotion(const Doubles<3>& attributes)
      : inverse_psi(1 / attributes[2]),
        vx(attributes[0] * inverse_psi),
        vy(attributes[1] * inverse_psi),
        gamma_over_psi(0.5 * (1 + inverse_psi * inverse_psi + vx * vx + vy * vy)) {}

  double inverse_psi;
  double vx;
  double vy;
  double gamma_over_psi;
};

/// Outputs jx, jy, chi and rho - jz.
struct PlasmaCurrent : PlainPhysics<3, 4> {
  double charge = -1;
  double charge_over_mass = -1;
  /// Past this, a particle breaks the quasi-static approximation.
  double max_gamma_over_psi = 35;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Moments<4> moments(double weight,
                                                               const Doubles<3>& attributes) const {
    const PlasmaMotion motion(attributes);
    const double q = charge * weight;
    const bool is_too_fast = motion.gamma_over_psi > max_gamma_over_psi;
    const bool is_backwards = attributes[2] < 0;
    return {{q * motion.vx, q * motion.vy, q * (charge_over_mass * motion.inverse_psi), q},
            is_too_fast || is_backwards};
  }
};

/// Outputs Sx and Sy, from the fields Bz, Ez, Ex - By and Ey + Bx.
struct ExplicitSources {
  static constexpr int attribute_count = 3;
  static constexpr int moment_count = 8;
  static constexpr int field_count = 4;
  static constexpr int output_count = 2;
  static constexpr bool has_derivatives = true;

  double charge = -1;
  double charge_over_mass = -1;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Moments<8> moments(double weight,
                                                               const Doubles<3>& attributes) const {
    const PlasmaMotion motion(attributes);
    const double q = charge * weight;
    const double q_kappa = q * (charge_over_mass * motion.inverse_psi);
    const double xx = motion.gamma_over_psi - motion.vx * motion.vx;
    const double yy = motion.gamma_over_psi - motion.vy * motion.vy;
    const double xy = motion.vx * motion.vy;
    return {{q_kappa * motion.vx, q_kappa * motion.vy, q_kappa * xx, q_kappa * xy, q_kappa * yy,
             q * (xx - 1), q * xy, q * (yy - 1)}};
  }

  template <class Cell>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Doubles<2> combine(const Cell& cell,
                                                               const Doubles<4>& fields) const {
    const double bz = fields[0];
    const double ez = fields[1];
    const double e1 = fields[2];
    const double e2 = fields[3];
    const double vx = cell.value(0);
    const double vy = cell.value(1);
    const double xy = cell.value(3);
    return {bz * vy + ez * vx + e1 * cell.value(2) - e2 * xy + cell.d_dx(5) - cell.d_dy(6),
            bz * vx - ez * vy + e1 * xy - e2 * cell.value(4) + cell.d_dx(6) - cell.d_dy(7)};
  }
};

/// Outputs `Count` components of the current, from axis `First` on. Attributes are ux, uy and uz.
template <int First, int Count>
struct BeamCurrent : PlainPhysics<3, Count> {
  double charge = -1;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Moments<Count> moments(double weight,
                                                                   const Doubles<3>& u) const {
    const double q_over_gamma =
        charge * weight / Kokkos::sqrt(1 + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    Moments<Count> current{};
    for (int m = 0; m < Count; ++m) current.values[m] = q_over_gamma * u[First + m];
    return current;
  }
};

using BeamCurrentZ = BeamCurrent<2, 1>;
using BeamCurrentXY = BeamCurrent<0, 2>;

}  // namespace halobench
