#pragma once

#include "halobench/grid/field.hpp"
#include "reference.hpp"

namespace halobench::test {

/// This rank's share of a problem's field, in the problem's memory and precision.
class TestField {
 public:
  /// Collective.
  explicit TestField(Problem problem);

  [[nodiscard]] const AnyField& get() const { return field_; }
  /// Padding becomes NaN, so that no result can use it.
  void load(const Input& input) const;
  [[nodiscard]] Values read() const;

 private:
  template <class T>
  AnyField make();
  template <class T, class Visit>
  void for_each_value(T* copy_of_array, Visit visit) const;

  Problem problem_;
  DeviceArray<std::byte> array_;  ///< holds all of this rank's values
  AnyField field_;
};

}  // namespace halobench::test
