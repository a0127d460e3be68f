#include <algorithm>
#include <utility>
#include <vector>

#include "suites/vectors/pipeline.hpp"

namespace halobench::bench::pipeline {
namespace {

using Records = std::vector<Record>;

/// Returns the indices that it picked.
std::vector<int> query(const Records& records, int round, std::uint64_t& checksum) {
  const int n = static_cast<int>(records.size());
  const Sieve sieve(round < queries / 2 ? few_of(n) : n / 2, n, round);
  std::vector<int> picks;
  std::uint64_t sum = 0;
  for (int at = 0; at < n; ++at) {
    const Word summary = summary_of(bounds_of(records[at], round));
    if (!sieve.picks(summary)) continue;
    sum += weigh(summary + at, static_cast<int>(picks.size()));
    picks.push_back(at);
  }
  checksum = extend_hash(checksum, sum);
  return picks;
}

void gather(const Records& records, int round, std::uint64_t& checksum) {
  const int n = static_cast<int>(records.size());
  const int length = round % 2 == 0 ? few_of(n) : n / 2;
  if (length == 0) return;
  const std::uint64_t stride = (records.size() << 32) / length;
  Word sum = 0;
  for (int at = 0; at < length; ++at) sum += stir(records[at * stride >> 32][round % 12], at);
  checksum = extend_hash(checksum, sum);
}

void repair(Records& records, int round, std::uint64_t& checksum) {
  const int n = static_cast<int>(records.size());
  const Sieve sieve(few_of(n), n, round);
  int count = 0;
  for (int at = 0; at < n; ++at) {
    if (!sieve.picks(records[at][0])) continue;
    edit(records[at], at);
    ++count;
  }
  checksum = extend_hash(checksum, count);
}

}  // namespace

std::uint64_t reference_checksum(int n) {
  Records records(n);
  for (int at = 0; at < n; ++at) records[at] = input_record(at);
  std::uint64_t checksum = 0;
  const std::vector<int> first_picks = query(records, 0, checksum);
  for (int round = 1; round < queries; ++round) query(records, round, checksum);
  for (int round = 0; round < gathers; ++round) gather(records, round, checksum);
  for (const int at : first_picks) edit(records[at], at);
  for (Record& record : records) {
    update(record);
    const auto [corners, normal, origin] = faces_of(record);
    record = record_of(corners, normal, origin);
  }
  for (int round = 0; round < repairs; ++round) repair(records, round, checksum);

  std::vector<std::pair<Word, int>> order(n);
  for (int at = 0; at < n; ++at) order[at] = {records[at][0], at};
  std::ranges::sort(order);
  std::uint64_t sum = 0;
  for (int at = 0; at < n; ++at) sum += weigh(records[order[at].second], at);
  return extend_hash(checksum, sum);
}

}  // namespace halobench::bench::pipeline
