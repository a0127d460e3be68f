#include "halobench/grid/field.hpp"

#include <utility>

namespace halobench {

Field::Field(const ExecutionSpace& space, FieldShape shape)
    : shape_(std::move(shape)),
      values_(allocate_zeros(space, "halobench::field::values", shape_.size())) {}

}  // namespace halobench
