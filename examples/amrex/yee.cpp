// Steps a small Yee solver twice, with AMReX's exchanges and with ours, and compares the two.
// Usage: yee [n_cell=64] [max_grid_size=16] [steps=20]
#include "halobench/adapters/amrex.hpp"

#include <AMReX_MultiFab.H>
#include <AMReX_ParmParse.H>

#include <array>

namespace {

using Vector3 = std::array<amrex::MultiFab, 3>;

constexpr int ghosts = 2;
constexpr amrex::Real time_step = 0.5;  // in cells over c

amrex::Vector<amrex::MultiFab*> pointers_to(Vector3& field) {
  return {field.data(), &field[1], &field[2]};
}

/// On the cells' edges, or else on their faces.
Vector3 make_field(const amrex::BoxArray& boxes, const amrex::DistributionMapping& ranks,
                   bool is_on_edges) {
  Vector3 field;
  for (int axis = 0; axis < 3; ++axis) {
    const amrex::IntVect along = amrex::IntVect::TheDimensionVector(axis);
    field[axis].define(amrex::convert(boxes, is_on_edges ? 1 - along : along), ranks, 1, ghosts);
    field[axis].setVal(0);
  }
  return field;
}

/// Stands for a deposit: each box adds to its own points, ghosts included. The terms are multiples
/// of 1/64, so that their sum has the same bits in any order.
void deposit(Vector3& current, int step) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto boxes = current[axis].arrays();
    amrex::ParallelFor(current[axis], amrex::IntVect(ghosts),
                       [=] AMREX_GPU_DEVICE(int box, int i, int j, int k) {
                         boxes[box](i, j, k) = ((i + 3 * j + 5 * k + 7 * axis + step) % 16) / 64.0;
                       });
  }
}

/// Adds `factor` times the curl of `source`, by differences towards `side`, which is 1 or -1.
void add_curl(Vector3& target, const Vector3& source, amrex::Real factor, int side) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto out = target[axis].arrays();
    const auto second = source[(axis + 1) % 3].const_arrays();
    const auto third = source[(axis + 2) % 3].const_arrays();
    const amrex::IntVect along_second = side * amrex::IntVect::TheDimensionVector((axis + 1) % 3);
    const amrex::IntVect along_third = side * amrex::IntVect::TheDimensionVector((axis + 2) % 3);
    amrex::ParallelFor(target[axis], [=] AMREX_GPU_DEVICE(int box, int i, int j, int k) {
      const amrex::IntVect at(i, j, k);
      out[box](at) += factor * side *
                      (third[box](at + along_second) - third[box](at) -
                       second[box](at + along_third) + second[box](at));
    });
  }
}

struct Solver {
  Solver(const amrex::BoxArray& boxes, const amrex::DistributionMapping& ranks)
      : e(make_field(boxes, ranks, true)),
        b(make_field(boxes, ranks, false)),
        j(make_field(boxes, ranks, true)) {}

  /// Returns the seconds in the exchanges of all steps but the first, which builds the plans.
  template <class Fill, class Sum>
  double run(int steps, Fill fill, Sum sum) {
    double seconds = 0;
    for (int step = 0; step < steps; ++step) {
      const auto time = [&](auto exchange, Vector3& field) {
        amrex::Gpu::streamSynchronize();
        amrex::ParallelDescriptor::Barrier();
        const double start = amrex::second();
        exchange(pointers_to(field));
        if (step > 0) seconds += amrex::second() - start;
      };
      deposit(j, step);
      time(sum, j);
      add_curl(b, e, -time_step, 1);
      time(fill, b);
      add_curl(e, b, time_step, -1);
      for (int axis = 0; axis < 3; ++axis)
        amrex::MultiFab::Saxpy(e[axis], -time_step, j[axis], 0, 0, 1, 0);
      time(fill, e);
    }
    amrex::ParallelDescriptor::ReduceRealMax(seconds);
    return seconds;
  }

  Vector3 e;
  Vector3 b;
  Vector3 j;
};

/// Ghosts included. Overwrites `field`.
amrex::Real largest_difference(Vector3& field, const Vector3& other) {
  amrex::Real largest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    amrex::MultiFab::Subtract(field[axis], other[axis], 0, 0, 1, ghosts);
    largest = std::max(largest, field[axis].norminf(0, ghosts));
  }
  return largest;
}

bool compare_solvers() {
  int n_cell = 64;
  int max_grid_size = 16;
  int steps = 20;
  const amrex::ParmParse arguments;
  arguments.query("n_cell", n_cell);
  arguments.query("max_grid_size", max_grid_size);
  arguments.query("steps", steps);
  amrex::BoxArray boxes(amrex::Box(amrex::IntVect(0), amrex::IntVect(n_cell - 1)));
  boxes.maxSize(max_grid_size);
  const amrex::DistributionMapping ranks(boxes);
  const amrex::Periodicity period{amrex::IntVect(n_cell)};

  Solver theirs(boxes, ranks);
  const double their_seconds = theirs.run(
      steps, [&](const auto& fields) { amrex::FillBoundary(fields, period); },
      [&](const auto& fields) {
        for (amrex::MultiFab* field : fields) field->SumBoundary(period);
      });

  Solver ours(boxes, ranks);
  halobench::AmrexHalo halo;
  const double our_seconds = ours.run(
      steps, [&](const auto& fields) { halo.fill_boundary(fields, period); },
      [&](const auto& fields) { halo.sum_boundary(fields, period); });

  const amrex::Real size = theirs.b[0].norminf();
  const amrex::Real difference =
      std::max(largest_difference(ours.e, theirs.e), largest_difference(ours.b, theirs.b));
  amrex::Print().SetPrecision(3) << "Largest |Bx| " << size << ", largest difference " << difference
                                 << "\nExchanges: AMReX " << 1e3 * their_seconds
                                 << " ms, halobench " << 1e3 * our_seconds << " ms\n";
  return difference == 0;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  amrex::Initialize(argc, argv);
  const bool are_equal = compare_solvers();
  amrex::Finalize();
  return are_equal ? 0 : 1;
}
