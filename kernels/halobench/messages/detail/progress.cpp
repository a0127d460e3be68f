#include "halobench/messages/detail/progress.hpp"

#include <utility>
#include <vector>

namespace halobench::detail {
namespace {

std::vector<CallInFlight*>& calls_of_thread() {
  thread_local std::vector<CallInFlight*> calls;
  return calls;
}

}  // namespace

void CallInFlight::advance_others() {
  for (CallInFlight* call : calls_of_thread()) {
    if (call->is_complete_ || call->failure_) continue;
    try {
      call->is_complete_ = call->advance();
    } catch (...) {
      call->failure_ = std::current_exception();
    }
  }
}

void CallInFlight::enter() {
  calls_of_thread().push_back(this);
  is_listed_ = true;
  is_complete_ = false;
}

void CallInFlight::leave() {
  if (std::exchange(is_listed_, false)) std::erase(calls_of_thread(), this);
}

bool CallInFlight::is_complete() const {
  if (failure_) std::rethrow_exception(failure_);
  return is_complete_;
}

}  // namespace halobench::detail
