#include "halobench/deposit/slice.hpp"

#include <cmath>
#include <string>

#include "halobench/input_error.hpp"

namespace halobench {

void require_extent(double lo, double hi, int cells) {
  if (!(lo < hi) || !std::isnormal(cells / (hi - lo))) {
    throw InputError("lo, hi: they span no usable range; give finite bounds with lo below hi");
  }
}

void require_ghosts(int nghost, int reach) {
  if (nghost < reach) {
    throw InputError("nghost: this shape reaches " + std::to_string(reach) +
                     " cells; give at least as many ghosts");
  }
}

void require_valid(const Slice& slice, int reach) {
  require_ghosts(slice.nghost, reach);
  double plane_size = 1;
  for (int axis = 0; axis < 2; ++axis) {
    if (slice.n_cell[axis] < 1) throw InputError("n_cell: the grid is empty; give 1 or more");
    require_extent(slice.lo[axis], slice.hi[axis], slice.n_cell[axis]);
    plane_size *= slice.n_cell[axis] + 2.0 * slice.nghost;
  }
  if (plane_size > max_plane_size) {
    throw InputError("n_cell: a plane would hold over 2^29 cells; use fewer");
  }
}

void require_particle_count(std::int64_t count) {
  if (count < 0 || count > max_particles) {
    throw InputError("particles: " + std::to_string(count) + " is not from 0 to " +
                     std::to_string(max_particles) + "; deposit fewer at a time");
  }
}

}  // namespace halobench
