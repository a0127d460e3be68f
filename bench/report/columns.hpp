#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/section.hpp"

namespace halobench::bench {

struct Column {
  std::string header;
  std::function<std::string(const Block&, const Json& record)> cell;
  bool describes_case = false;  ///< the same for a whole block, so shown once
  bool names_variant = false;
};

/// The config's columns, then those of ours that have something to show. They refer to `section`,
/// which must be of one kind.
std::vector<Column> choose_columns(const Section& section);

/// What a record of ours is compared with: the first timed variant of its family that is, or is
/// not, a peer. Null if that is none or the record itself.
const Json* find_baseline(const Block& block, const Json& record, bool among_peers);

}  // namespace halobench::bench
