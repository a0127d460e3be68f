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

DepositCounts Tally::collect(const ExecutionSpace& space) const {
  Kokkos::deep_copy(space, collected_, counters_);
  space.fence("halobench::deposit::collect");
  return {collected_(0), collected_(1)};
}

std::span<const int> Tally::largest_exponents() const {
  return std::span<const int>(collected_.data(), collected_.size())
      .subspan(TallyView::first_exponent);
}

}  // namespace halobench::detail
