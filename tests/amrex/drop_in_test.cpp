// The drop-in beside AMReX's own calls, on as many ranks as that AMReX can use.
#include <AMReX_MultiFab.H>
#include <AMReX_Version.H>
#include <gtest/gtest.h>

#include <random>

#include "halobench/adapters/amrex.hpp"

namespace halobench::test {
namespace {

template <class T>
using Fabs = amrex::FabArray<amrex::BaseFab<T>>;

constexpr int side = 12;

amrex::Periodicity walled_in_z() {
  return amrex::Periodicity(amrex::IntVect(side, side, 0));
}

amrex::BoxArray split(int box_size) {
  amrex::BoxArray boxes(amrex::Box(amrex::IntVect(-4), amrex::IntVect(side - 5)));
  return boxes.maxSize(box_size);
}

/// Not one that either library would choose.
amrex::DistributionMapping scatter(const amrex::BoxArray& boxes, unsigned seed) {
  std::mt19937 random(seed);
  amrex::Vector<int> ranks(boxes.size());
  for (int& rank : ranks) rank = static_cast<int>(random() % amrex::ParallelDescriptor::NProcs());
  return amrex::DistributionMapping(std::move(ranks));
}

/// Whole numbers. The valid copies of a point agree, as AMReX may fill from any of them.
template <class T>
void load(Fabs<T>& field) {
  for (amrex::MFIter box(field); box.isValid(); ++box) {
    const auto values = field.array(box);
    const amrex::Box valid = box.validbox();
    const int number = box.index();
    amrex::ParallelFor(
        box.fabbox(), field.nComp(), [=] AMREX_GPU_DEVICE(int i, int j, int k, int n) {
          const int place = (i + 2 * side) % side + side * ((j + 2 * side) % side + side * k);
          values(i, j, k, n) =
              static_cast<T>(place + 7 * n + (valid.contains(i, j, k) ? 0 : 1 + number));
        });
  }
}

/// Two fields with the same values: one for us and one for AMReX.
template <class T>
struct Twins {
  Twins(const amrex::BoxArray& boxes, const amrex::DistributionMapping& ranks, int ncomp = 1)
      : ours(boxes, ranks, ncomp, 3), theirs(boxes, ranks, ncomp, 3) {
    load(ours);
    load(theirs);
  }

  /// On this rank, ghosts included.
  [[nodiscard]] bool are_equal() const {
    const auto on_host = [](const amrex::BaseFab<T>& fab) {
      std::vector<T> values(fab.size());
      amrex::Gpu::copy(amrex::Gpu::deviceToHost, fab.dataPtr(), fab.dataPtr() + fab.size(),
                       values.begin());
      return values;
    };
    return std::ranges::all_of(ours.IndexArray(),
                               [&](int box) { return on_host(ours[box]) == on_host(theirs[box]); });
  }

  Fabs<T> ours;
  Fabs<T> theirs;
};

template <class T>
void expect_amrex_values() {
  const amrex::BoxArray cells = split(5);
  const auto ranks = scatter(cells, 1);
  const amrex::Periodicity period = walled_in_z();
  const amrex::IntVect narrow(2, 1, 1);
  AmrexHalo halo;
  for (const amrex::IntVect nodal : {amrex::IntVect(0), amrex::IntVect(0, 1, 1)}) {
    Twins<T> twins(amrex::convert(cells, nodal), ranks, 3);
    halo.fill_boundary(twins.ours, period, {.scomp = 1, .ncomp = 1, .nghost = narrow});
    twins.theirs.FillBoundary(1, 1, narrow, period);
    EXPECT_TRUE(twins.are_equal());
    EXPECT_EQ(twins.ours.nGrowFilled(), narrow);

    // AMReX 25.05 drops the own value of a ghost that it writes and does not read.
    const amrex::IntVect read = AMREX_RELEASE_NUMBER >= 261000 ? narrow : amrex::IntVect(3);
    halo.sum_boundary(twins.ours, period,
                      {.scomp = 1, .nghost = read, .dst_nghost = amrex::IntVect(3)});
    twins.theirs.SumBoundary(1, 2, read, amrex::IntVect(3), period);
    EXPECT_TRUE(twins.are_equal());

    halo.sum_boundary(twins.ours);
    twins.theirs.SumBoundary();
    EXPECT_TRUE(twins.are_equal());

    halo.fill_boundary_and_sync(twins.ours, period);
    twins.theirs.FillBoundaryAndSync(period);
    EXPECT_TRUE(twins.are_equal());
  }
}

TEST(DropIn, GivesAmrexValuesInBothPrecisions) {
  expect_amrex_values<double>();
  expect_amrex_values<float>();
}

TEST(DropIn, TakesFieldsOfDifferentLayoutsInOneCall) {
  const amrex::BoxArray coarse = split(6);
  const amrex::BoxArray fine = amrex::convert(split(4), amrex::IntVect(1, 0, 0));
  Twins<double> first(coarse, scatter(coarse, 2));
  Twins<double> second(fine, scatter(fine, 3), 2);
  Fabs<double> undefined;
  AmrexHalo halo;
  halo.fill_boundary({&first.ours, &undefined, &second.ours}, walled_in_z());
  first.theirs.FillBoundary(walled_in_z());
  second.theirs.FillBoundary(walled_in_z());
  EXPECT_TRUE(first.are_equal());
  EXPECT_TRUE(second.are_equal());
  EXPECT_EQ(halo.plan_count(), 1U);
}

TEST(DropIn, FollowsRegridsAndKeepsOnlyThePlansInUse) {
  const amrex::BoxArray base = split(6);
  Twins<double> coarse(base, scatter(base, 0));
  AmrexHalo halo;
  for (int regrid = 0; regrid < 12; ++regrid) {
    const amrex::BoxArray boxes = split(3 + regrid / 2 % 3);  // twice, on other ranks
    Twins<double> fine(boxes, scatter(boxes, regrid));
    Twins<double> other(boxes, fine.ours.DistributionMap());
    for (Twins<double>* twins : {&coarse, &fine, &other}) {
      halo.sum_boundary(twins->ours, walled_in_z());
      twins->theirs.SumBoundary(walled_in_z());
      EXPECT_TRUE(twins->are_equal());
    }
    EXPECT_LE(halo.plan_count(), 2U);
  }
}

TEST(DropIn, RefusesWhatTheFieldLacks) {
  const amrex::BoxArray boxes = split(4);
  Twins<double> twins(boxes, scatter(boxes, 4));
  AmrexHalo halo;
  EXPECT_THROW(halo.fill_boundary(twins.ours, {}, {.nghost = amrex::IntVect(4)}), InputError);
  EXPECT_THROW(halo.fill_boundary(twins.ours, {}, {.scomp = 1}), InputError);
  EXPECT_TRUE(twins.are_equal());
}

}  // namespace
}  // namespace halobench::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  halobench::AmrexHalo outliving;
  amrex::Initialize(argc, argv);
  int status = RUN_ALL_TESTS();
  {
    const amrex::BoxArray boxes = halobench::test::split(4);
    amrex::MultiFab field(boxes, amrex::DistributionMapping(boxes), 1, 1);
    outliving.fill_boundary(field);
  }
  amrex::ParallelDescriptor::ReduceIntMax(status);
  amrex::Finalize();
  return outliving.plan_count() == 0 ? status : 1;
}
