#include "halobench/halo/options.hpp"

#include "halobench/input_error.hpp"

namespace halobench {

const char* mismatch(HaloMethod method, Transport transport) {
  if (transport == Transport::datatype && is_sum(method)) return "a datatype serves only fills";
  if (transport == Transport::in_place && is_sum(method) && method != HaloMethod::sum_gather) {
    return "only fills and sum_gather work in place";
  }
  return nullptr;
}

bool is_in_place(const HaloOptions& options) {
  return mismatch(options.method, Transport::in_place) == nullptr &&
         (options.transport == Transport::automatic || options.transport == Transport::in_place);
}

void require_valid(const HaloOptions& options, const Index3& nghost) {
  const auto require_within = [&](const char* name, const Index3& width) {
    if (std::ranges::min(width) >= 0 && std::ranges::min(nghost - width) >= 0) return;
    throw InputError(name + (": " + to_string(width)) + " is impossible; use 0 to nghost, " +
                     to_string(nghost));
  };
  require_within("dst_nghost", options.dst_nghost);
  require_within("active_nghost", options.active_nghost.value_or(nghost));
  if (const char* reason = mismatch(options.method, options.transport)) {
    throw InputError(std::string("transport: ") + reason + "; use auto");
  }
  if (options.max_message_bytes < int{sizeof(double)}) {
    throw InputError("max_message_bytes: it holds no value; use 8 or more");
  }
  require_valid_tuning(options.tuning);
}

}  // namespace halobench
