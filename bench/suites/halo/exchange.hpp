#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/trial.hpp"
#include "halobench/grid/field_shape.hpp"

namespace halobench::bench {

/// A box of a field, in whichever library's memory. `storage.offset` counts from `array`.
template <FieldValue T>
struct BasicStoredBox {
  T* array;
  BoxStorage storage;
};

using StoredBox = BasicStoredBox<double>;

/// A field on the device, and a fill or sum on it. Its functions own the field.
struct Exchange {
  std::vector<StoredBox> boxes;  ///< by field, in the order of the local boxes
  std::function<void()> call;
  std::function<void()> fence = fence_device;
  PhasedCall phased_call{};  ///< timed when a case on several ranks asks for `phases`
  Values description{};      ///< figures for the record, timed or not
  Values figures{};          ///< for a timed record
  std::string peer{};        ///< the name and version of another library
  std::optional<double> time_limit{};
  std::vector<BasicStoredBox<float>> float_boxes{};  ///< for single precision, in place of `boxes`

  template <FieldValue T>
  std::vector<BasicStoredBox<T>>& boxes_with() {
    if constexpr (std::is_same_v<T, double>) {
      return boxes;
    } else {
      return float_boxes;
    }
  }
};

}  // namespace halobench::bench
