#include "halobench/deposit/detail/tally.hpp"

namespace halobench::detail {

Tally::Tally(const ExecutionSpace& space, int moments)
    : counters_(Kokkos::view_alloc(space, "halobench::deposit::tally"),
                TallyView::first_exponent + moments),
      collected_("halobench::deposit::collected_tally", counters_.size()) {}

TallyView Tally::restart(const ExecutionSpace& space) const {
  Kokkos::deep_copy(space, counters_, 0);
  return {counters_.data()};
}

DepositCounts Tally::collect(const ExecutionSpace& space, MPI_Comm comm) const {
  Kokkos::deep_copy(space, collected_, counters_);
  space.fence("halobench::deposit::collect");
  if (comm != MPI_COMM_NULL) {
    MPI_Allreduce(MPI_IN_PLACE, &collected_(TallyView::faint),
                  collected_.extent_int(0) - TallyView::faint, MPI_INT, MPI_MAX, comm);
  }
  return {collected_(0), collected_(1)};
}

}  // namespace halobench::detail
