#include "halobench/binning/binner.hpp"

#include <string>

#include "halobench/binning/counting_sort.hpp"
#include "halobench/binning/stable_sort.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/launch.hpp"

namespace halobench {
namespace {

struct Tickets {
  const std::uint32_t* keys;
  std::uint32_t no_bin;
  int* starts;  ///< counts, until they are scanned
  int* tickets;
  int* order;

  struct Draw {};
  struct Place {};

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int& start_of(int item) const {
    return starts[keys[item] < no_bin ? keys[item] : no_bin];
  }

  KOKKOS_FUNCTION void operator()(Draw /*step*/, int item) const {
    tickets[item] = Kokkos::atomic_fetch_add(&start_of(item), 1);
  }
  KOKKOS_FUNCTION void operator()(Place /*step*/, int item) const {
    order[start_of(item) + tickets[item]] = item;
  }
};

template <class Tag>
using TaggedRange = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<int>, Tag>;

}  // namespace

Bins Binner::run(const ExecutionSpace& space, const int* keys, int count, int bins) {
  const ToolRegion region("halobench::binning");
  if (count < 0 || count > max_binned_items || bins < 0 || bins > max_bins) {
    throw InputError("count, bins: one is out of range; use up to " +
                     std::to_string(max_binned_items) + " items and " + std::to_string(max_bins) +
                     " bins");
  }
  const auto* const unsigned_keys = reinterpret_cast<const std::uint32_t*>(keys);
  int* const order = order_.reserve(space, count);
  int* const starts = starts_.reserve(space, bins + 1);
  if (method_ == BinningMethod::serial) {
    sort_on_host(space, unsigned_keys, count, bins);
  } else if (method_ == BinningMethod::ticket) {
    draw_tickets(space, unsigned_keys, count, bins);
  } else {
    const StableSort sort{{space}, count, static_cast<std::uint32_t>(bins)};
    sort.run(unsigned_keys, order, starts, scratch_.reserve(space, sort.scratch_bytes()));
  }
  return {order, starts};
}

void Binner::sort_on_host(const ExecutionSpace& space, const std::uint32_t* keys, int count,
                          int bins) {
  const StableSort sort{{space, Runner::serial}, count, static_cast<std::uint32_t>(bins)};
  host_scratch_.resize(sort.scratch_bytes());
  const std::uint32_t* const fetched = host_keys_.fetch(space, keys, count);
  space.fence("halobench::binning::fetch");
  sort.run(fetched, host_order_.for_writing(order_.data(), count),
           host_starts_.for_writing(starts_.data(), bins + 1), host_scratch_.data());
  host_order_.send(space, order_.data(), count);
  host_starts_.send(space, starts_.data(), bins + 1);
}

void Binner::draw_tickets(const ExecutionSpace& space, const std::uint32_t* keys, int count,
                          int bins) {
  const Tickets tickets{
      keys, static_cast<std::uint32_t>(bins), starts_.filled(space, bins + 1, 0),
      reinterpret_cast<int*>(scratch_.reserve(space, count * std::int64_t{sizeof(int)})),
      order_.data()};
  Kokkos::parallel_for("halobench::binning::draw", TaggedRange<Tickets::Draw>(space, 0, count),
                       tickets);
  Kokkos::parallel_scan("halobench::binning::scan", Range(space, 0, bins + 1),
                        CountsToStarts{tickets.starts});
  Kokkos::parallel_for("halobench::binning::place", TaggedRange<Tickets::Place>(space, 0, count),
                       tickets);
}

}  // namespace halobench
