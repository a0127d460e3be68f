#include "halobench/halo/options.hpp"

#include "halobench/input_error.hpp"

namespace halobench {

void require_valid(const HaloOptions& options, const Index3& nghost) {
  const Index3& dst_nghost = options.dst_nghost;
  if (std::ranges::min(dst_nghost) < 0 || std::ranges::min(nghost - dst_nghost) < 0) {
    throw InputError("dst_nghost: " + to_string(dst_nghost) + " is impossible; use 0 to nghost, " +
                     to_string(nghost));
  }
  if (options.transport == Transport::datatype && is_sum(options.method)) {
    throw InputError("transport: a datatype can only overwrite, so it serves no sum; use auto");
  }
  if (options.max_message_bytes < int{sizeof(double)}) {
    throw InputError("max_message_bytes: it holds no value; use 8 or more");
  }
}

}  // namespace halobench
