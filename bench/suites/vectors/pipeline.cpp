#include "suites/vectors/pipeline.hpp"

#include <optional>
#include <span>

#include "halobench/binning/stable_sort.hpp"

namespace halobench::bench::pipeline {
namespace {

/// Flags, scans and compacts. `flags` has `picks(at)`, and `keep(at, place)`.
template <class Flags>
struct Selection {
  Flags flags;
  int last;
  int* counter;

  KOKKOS_FUNCTION void operator()(int at, int& count, bool is_final) const {
    const bool is_picked = flags.picks(at);
    if (is_final && is_picked) flags.keep(at, count);
    count += is_picked ? 1 : 0;
    if (is_final && at == last) *counter = count;
  }
};

template <class Flags>
int select(VectorSpace& space, const Step& step, int n, const Flags& flags) {
  Vector<int> counter(space, 1);
  if (n == 0) return 0;
  step.scan<int>("halobench::vectors::select", n,
                 Selection<Flags>{flags, n - 1, counter.replace(step.side())});
  return counter.get(0);
}

struct OverlappingBounds {
  Sieve sieve;
  const Bounds* bounds;
  int* indices;
  Word* summaries;

  [[nodiscard]] KOKKOS_FUNCTION bool picks(int at) const {
    return sieve.picks(summary_of(bounds[at]));
  }
  KOKKOS_FUNCTION void keep(int at, int place) const {
    indices[place] = at;
    summaries[place] = summary_of(bounds[at]);
  }
};

struct BadRecords {
  Sieve sieve;
  const Record* records;
  int* indices;

  [[nodiscard]] KOKKOS_FUNCTION bool picks(int at) const { return sieve.picks(records[at][0]); }
  KOKKOS_FUNCTION void keep(int at, int place) const { indices[place] = at; }
};

}  // namespace

/// Not in an unnamed namespace, nor with private members: nvcc allows no lambda there.
struct Run {
  VectorSpace& space;
  Vector<Record>& records;
  int n = static_cast<int>(records.size());
  std::uint64_t checksum = 0;

  template <class Value>
  void feed(Value value) {
    checksum = extend_hash(checksum, value);
  }

  Vector<int> query(int round) {
    Vector<Bounds> bounds(space, n);
    Vector<int> indices(space, std::int64_t{4} * n);
    Vector<Word> summaries(space, indices.size());
    Step step = space.step_for(n, records);
    const Record* const from = records.read(step.side());
    Bounds* const boxes = bounds.replace(step.side());
    step.for_each(
        "halobench::vectors::bound", n,
        KOKKOS_LAMBDA(int at) { boxes[at] = bounds_of(from[at], round); });

    const Sieve sieve(round < queries / 2 ? few_of(n) : n / 2, n, round);
    const int count = select(space, step, n,
                             OverlappingBounds{sieve, boxes, indices.replace(step.side()),
                                               summaries.replace(step.side())});
    indices.shrink(count);
    summaries.shrink(count);

    step = space.step_for(count, indices, summaries);
    const int* const picked = indices.read(step.side());
    const Word* const found = summaries.read(step.side());
    feed(step.sum<std::uint64_t>(
        "halobench::vectors::weigh_picks", count,
        KOKKOS_LAMBDA(int at, std::uint64_t& sum) { sum += weigh(found[at] + picked[at], at); }));
    return indices;
  }

  void gather(int round) {
    const int length = round % 2 == 0 ? few_of(n) : n / 2;
    Vector<Word> gathered(space, length);
    Vector<Word> stirred(space, length);
    Vector<Word> sums(space, length);
    if (length == 0) return;
    const Step step = space.step_for(length, records);
    const Record* const from = records.read(step.side());
    Word* const a = gathered.replace(step.side());
    Word* const b = stirred.replace(step.side());
    Word* const c = sums.replace(step.side());
    const std::uint64_t stride = (std::uint64_t{1} << 32) * n / length;
    const int word = round % 12;
    step.for_each(
        "halobench::vectors::gather", length,
        KOKKOS_LAMBDA(int at) { a[at] = from[at * stride >> 32][word]; });
    step.for_each(
        "halobench::vectors::stir", length, KOKKOS_LAMBDA(int at) { b[at] = stir(a[at], at); });
    step.scan<Word>(
        "halobench::vectors::scan", length, KOKKOS_LAMBDA(int at, Word& sum, bool is_final) {
          sum += b[at];
          if (is_final) c[at] = sum;
        });
    feed(sums.get(length - 1));
  }

  void edit_on_host(Vector<int>& indices) {
    const std::span listed(indices.read(Side::host), indices.size());
    records.edit(listed, [](int index, Record& record) { edit(record, index); });
  }

  void update_all() {
    const Step step = space.step_for(n, records);
    Record* const all = records.update(step.side());
    step.for_each("halobench::vectors::update", n, KOKKOS_LAMBDA(int at) { update(all[at]); });
  }

  void triangulate() {
    Vector<Words<3>> corners(space);
    Vector<Words<3>> normals(space);
    Vector<Words<5>> origins(space);
    corners.reserve(n);
    normals.reserve(n);
    origins.reserve(n);
    for (const Record& record : std::span(records.read(Side::host), n)) {
      const Faces faces = faces_of(record);
      corners.push_back(faces.corners);
      normals.push_back(faces.normal);
      origins.push_back(faces.origin);
    }
    records = Vector<Record>(space, n);
    const Step step = space.step_for(n, corners, normals, origins);
    const Words<3>* const a = corners.read(step.side());
    const Words<3>* const b = normals.read(step.side());
    const Words<5>* const c = origins.read(step.side());
    Record* const built = records.replace(step.side());
    step.for_each(
        "halobench::vectors::build", n,
        KOKKOS_LAMBDA(int at) { built[at] = record_of(a[at], b[at], c[at]); });
  }

  void repair(int round) {
    Vector<int> indices(space, n);
    const Step step = space.step_for(n, records);
    indices.shrink(select(
        space, step, n,
        BadRecords{
            {few_of(n), n, round}, records.read(step.side()), indices.replace(step.side())}));
    feed(indices.size());
    edit_on_host(indices);
  }

  void sort() {
    const Step step = space.step_for(n, records);
    const Record* const from = records.read(step.side());
    Vector<int> order(space, n);
    int* const sources = order.replace(step.side());
    {
      const StableSort by_key{step, n};
      Vector<Word> keys(space, n);
      Vector<std::byte> scratch(space, by_key.scratch_bytes());
      Word* const first_words = keys.replace(step.side());
      step.for_each(
          "halobench::vectors::keys", n, KOKKOS_LAMBDA(int at) { first_words[at] = from[at][0]; });
      by_key.run(first_words, sources, nullptr, scratch.replace(step.side()));
    }
    Vector<Record> sorted(space, n);
    Record* const to = sorted.replace(step.side());
    step.for_each(
        "halobench::vectors::permute", n, KOKKOS_LAMBDA(int at) { to[at] = from[sources[at]]; });
    feed(step.sum<std::uint64_t>(
        "halobench::vectors::weigh_records", n,
        KOKKOS_LAMBDA(int at, std::uint64_t& sum) { sum += weigh(to[at], at); }));
    records = std::move(sorted);
  }
};

Vector<Record> make_input(VectorSpace& space, int n) {
  Vector<Record> records(space, n);
  const Step step = space.step_for(n);
  Record* const all = records.replace(step.side());
  step.for_each(
      "halobench::vectors::make_input", n, KOKKOS_LAMBDA(int at) { all[at] = input_record(at); });
  step.space.fence("halobench::vectors::make_input");
  return records;
}

std::uint64_t run(VectorSpace& space, Vector<Record>& records) {
  Run steps{space, records};
  Vector<int> first_picks = steps.query(0);
  for (int round = 1; round < queries; ++round) steps.query(round);
  for (int round = 0; round < gathers; ++round) steps.gather(round);
  steps.edit_on_host(first_picks);
  steps.update_all();
  steps.triangulate();
  for (int round = 0; round < repairs; ++round) steps.repair(round);
  steps.sort();
  return steps.checksum;
}

}  // namespace halobench::bench::pipeline
