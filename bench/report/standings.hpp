#pragma once

#include <string>
#include <vector>

#include "report/section.hpp"

namespace halobench::bench {

/// The times of one piece of work under each choice of settings that was tried.
struct Standings {
  struct Row {
    Json choice;  ///< "ranks", and each of `keys`: as written, or null where it is ignored
    double seconds = 0;
    double spread = 0;
    bool was_busy = false;
  };

  std::string title;
  bool is_peer = false;
  std::vector<std::string> keys;  ///< the settings in which rows differ, and last perhaps "ranks"
  std::vector<Row> rows;          ///< in the order of the cases, and with no duplicates
};

/// One for each variant of each set of cases that differ only in settings. Under `table.total`, one
/// for the sum over all cases instead, and one for the peer's if it has a time for each.
std::vector<Standings> find_standings(const Section& section);

}  // namespace halobench::bench
