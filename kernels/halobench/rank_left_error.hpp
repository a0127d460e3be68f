#pragma once

#include <stdexcept>

namespace halobench {

/// Another rank left a collective call unfinished. The cause, if there is one, is thrown there.
class RankLeftError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace halobench
