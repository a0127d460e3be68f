#pragma once

#include <exception>

namespace halobench::detail {

/// A call between its start and its finish. While a thread waits for one, it advances all of its
/// others too, so ranks may start and finish their calls in different orders.
class CallInFlight {
 public:
  CallInFlight(const CallInFlight&) = delete;
  CallInFlight& operator=(const CallInFlight&) = delete;

  /// Advances the calls of this thread that have entered and not left.
  static void advance_others();

 protected:
  CallInFlight() = default;
  ~CallInFlight() { leave(); }

  /// Does whatever needs no waiting, and returns whether the call is complete.
  virtual bool advance() = 0;

  /// From now on, waits for other calls advance this one.
  void enter();
  void leave();
  /// Whether another call's wait has completed this one. Throws what this one threw in such a wait.
  [[nodiscard]] bool is_complete() const;

 private:
  bool is_listed_ = false;
  bool is_complete_ = false;
  std::exception_ptr failure_;
};

/// Spins until `is_over()`, and advances this thread's calls in flight.
template <class Condition>
void wait_until(Condition is_over) {
  while (!is_over()) CallInFlight::advance_others();
}

}  // namespace halobench::detail
