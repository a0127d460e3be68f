#pragma once

#include <list>

#include "core/suite.hpp"

namespace halobench::bench {

/// By kind. Each has all of its functions, as registering fills in those that it lacked.
const std::list<Suite>& suites();

/// For a kind that is registered. Throws std::logic_error if the name is taken.
void add_variant(const std::string& kind, Variant variant);

}  // namespace halobench::bench
