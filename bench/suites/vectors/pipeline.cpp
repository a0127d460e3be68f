#include "suites/vectors/pipeline.hpp"

#include <span>

#include "halobench/binning/stable_sort.hpp"
#include "suites/vectors/steps.hpp"

namespace halobench::bench::pipeline {
namespace {

class Run {
 public:
  Run(VectorSpace& space, Vector<Record>& records)
      : space_(space), records_(records), n_(static_cast<int>(records.size())) {}

  std::uint64_t all() {
    Vector<int> first_picks = query(0);
    for (int round = 1; round < queries; ++round) query(round);
    for (int round = 0; round < gathers; ++round) gather(round);
    edit_on_host(first_picks);
    update_all();
    triangulate();
    for (int round = 0; round < repairs; ++round) repair(round);
    sort();
    return checksum_;
  }

 private:
  void feed(std::uint64_t value) { checksum_ = extend_hash(checksum_, value); }

  template <class Flags>
  int select(const Step& step, const Flags& flags) {
    Vector<int> counter(space_, 1);
    if (n_ == 0) return 0;
    step.scan<int>("halobench::vectors::select", n_,
                   Select<Flags>{flags, n_ - 1, counter.replace(step.side())});
    return counter.get(0);
  }

  Vector<int> query(int round) {
    Vector<Bounds> bounds(space_, n_);
    Vector<int> indices(space_, std::int64_t{4} * n_);
    Vector<Word> summaries(space_, indices.size());
    const Step step = space_.step_for(n_, records_);
    const Side side = step.side();
    step.for_each("halobench::vectors::bound", n_,
                  Bound{records_.read(side), bounds.replace(side), round});

    const Sieve sieve(round < queries / 2 ? few_of(n_) : n_ / 2, n_, round);
    const int count =
        select(step, OverlappingBounds{sieve, bounds.read(side), indices.replace(side),
                                       summaries.replace(side)});
    indices.shrink(count);
    summaries.shrink(count);

    const Step weighing = space_.step_for(count, indices, summaries);
    feed(weighing.sum<std::uint64_t>(
        "halobench::vectors::weigh_picks", count,
        WeighPicks{indices.read(weighing.side()), summaries.read(weighing.side())}));
    return indices;
  }

  void gather(int round) {
    const int length = round % 2 == 0 ? few_of(n_) : n_ / 2;
    Vector<Word> gathered(space_, length);
    Vector<Word> stirred(space_, length);
    Vector<Word> sums(space_, length);
    if (length == 0) return;
    const Step step = space_.step_for(length, records_);
    const Side side = step.side();
    step.for_each("halobench::vectors::gather", length,
                  GatherWord{records_.read(side), every_record * n_ / length, round % 12,
                             gathered.replace(side)});
    step.for_each("halobench::vectors::stir", length,
                  Stir{gathered.read(side), stirred.replace(side)});
    step.scan<Word>("halobench::vectors::scan", length,
                    RunningSum{stirred.read(side), sums.replace(side)});
    feed(sums.get(length - 1));
  }

  void edit_on_host(Vector<int>& indices) {
    const std::span listed(indices.read(Side::host), indices.size());
    records_.edit(listed, [](int index, Record& record) { edit(record, index); });
  }

  void update_all() {
    const Step step = space_.step_for(n_, records_);
    step.for_each("halobench::vectors::update", n_, Update{records_.update(step.side())});
  }

  void triangulate() {
    Vector<Words<3>> corners(space_);
    Vector<Words<3>> normals(space_);
    Vector<Words<5>> origins(space_);
    corners.reserve(n_);
    normals.reserve(n_);
    origins.reserve(n_);
    for (const Record& record : std::span(records_.read(Side::host), n_)) {
      const Faces faces = faces_of(record);
      corners.push_back(faces.corners);
      normals.push_back(faces.normal);
      origins.push_back(faces.origin);
    }
    records_ = Vector<Record>(space_, n_);
    const Step step = space_.step_for(n_, corners, normals, origins);
    const Side side = step.side();
    step.for_each(
        "halobench::vectors::build", n_,
        Build{corners.read(side), normals.read(side), origins.read(side), records_.replace(side)});
  }

  void repair(int round) {
    Vector<int> indices(space_, n_);
    const Step step = space_.step_for(n_, records_);
    const Side side = step.side();
    indices.shrink(select(
        step, BadRecords{{few_of(n_), n_, round}, records_.read(side), indices.replace(side)}));
    feed(indices.size());
    edit_on_host(indices);
  }

  Vector<int> order_by_first_word(const Step& step) {
    const Side side = step.side();
    const StableSort by_key{step, n_};
    Vector<int> order(space_, n_);
    Vector<Word> keys(space_, n_);
    Vector<std::byte> scratch(space_, by_key.scratch_bytes());
    step.for_each("halobench::vectors::keys", n_,
                  GatherWord{records_.read(side), every_record, 0, keys.replace(side)});
    by_key.run(keys.read(side), order.replace(side), nullptr, scratch.replace(side));
    return order;
  }

  void sort() {
    const Step step = space_.step_for(n_, records_);
    const Side side = step.side();
    Vector<int> order = order_by_first_word(step);
    Vector<Record> sorted(space_, n_);
    step.for_each("halobench::vectors::permute", n_,
                  Permute{records_.read(side), order.read(side), sorted.replace(side)});
    feed(step.sum<std::uint64_t>("halobench::vectors::weigh_records", n_,
                                 WeighRecords{sorted.read(side)}));
    records_ = std::move(sorted);
  }

  static constexpr std::uint64_t every_record = std::uint64_t{1} << 32;

  VectorSpace& space_;
  Vector<Record>& records_;
  int n_;
  std::uint64_t checksum_ = 0;
};

}  // namespace

Vector<Record> make_input(VectorSpace& space, int n) {
  Vector<Record> records(space, n);
  const Step step = space.step_for(n);
  step.for_each("halobench::vectors::make_input", n, MakeInput{records.replace(step.side())});
  step.space.fence("halobench::vectors::make_input");
  return records;
}

std::uint64_t run(VectorSpace& space, Vector<Record>& records) {
  return Run(space, records).all();
}

}  // namespace halobench::bench::pipeline
