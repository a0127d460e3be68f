#include "results/result.hpp"

#include <algorithm>

namespace halobench::bench {

const Record* find_baseline(std::span<const Record> of_case, const Record& record,
                            bool among_peers) {
  if (!record.timed || record.is_peer()) return nullptr;
  const auto found = std::ranges::find_if(of_case, [&](const Record& other) {
    return other.timed && other.is_peer() == among_peers && other.family == record.family &&
           other.job == record.job;
  });
  return found == of_case.end() || &*found == &record ? nullptr : &*found;
}

bool has_only_skips(const Result& result) {
  return !result.records.empty() &&
         std::ranges::count(result.records, Status::skipped, &Record::status) ==
             std::ssize(result.records);
}

bool has_failed(const Result& result) {
  return !result.step_failure.empty() || has_only_skips(result) ||
         std::ranges::count(result.records, Status::failed, &Record::status) > 0;
}

}  // namespace halobench::bench
