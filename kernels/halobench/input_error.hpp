#pragma once

#include <stdexcept>
#include <string>

namespace halobench {

/// An argument that cannot be used. The message reads "parameter: cause; remedy".
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;

  /// The same error, prefixed with the file or key that it came from.
  [[nodiscard]] InputError within(const std::string& place) const {
    return InputError{place + ": " + what()};
  }
};

}  // namespace halobench
