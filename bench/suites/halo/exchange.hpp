#pragma once

#include <vector>

#include "halobench/grid/field_shape.hpp"
#include "halobench/phase_observer.hpp"

namespace halobench::bench {

/// A box of a field, in whichever library's memory. `storage.offset` counts from `array`.
struct StoredBox {
  double* array;
  BoxStorage storage;
};

/// A field, and a fill or sum on it: ours or a peer's.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// In the order of the shape's local boxes.
  [[nodiscard]] virtual std::vector<StoredBox> boxes() = 0;
  virtual void call() = 0;
  /// A peer has no phases to report.
  virtual void call_in_phases(const PhaseObserver& /*observer*/) { call(); }
  virtual void fence() = 0;
};

}  // namespace halobench::bench
