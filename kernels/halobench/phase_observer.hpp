#pragma once

#include <functional>

namespace halobench {

/// Told the name of each phase of a call, once its work is queued. To time them, fence in it.
using PhaseObserver = std::function<void(const char* phase)>;

inline void end_phase(const PhaseObserver& observer, const char* phase) {
  if (observer) observer(phase);
}

}  // namespace halobench
