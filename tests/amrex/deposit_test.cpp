#include <AMReX_MultiFab.H>
#include <gtest/gtest.h>

#include <vector>

#include "halobench/adapters/amrex_field.hpp"
#include "halobench/deposit/views.hpp"

namespace halobench::test {
namespace {

class WithAmrex : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    char** arguments = nullptr;
    amrex::Initialize(count, arguments, false);
  }
  void TearDown() override { amrex::Finalize(); }
};

TEST_F(WithAmrex, ADepositSetsOneComponentOfEachMultiFab) {
  constexpr int side = 8;
  const amrex::Geometry geometry(amrex::Box(amrex::IntVect(0), amrex::IntVect(side - 1)),
                                 amrex::RealBox({0, 0, 0}, {side, side, side}), 0, {1, 1, 1});
  const amrex::BoxArray cells = amrex::BoxArray(geometry.Domain()).maxSize(4);
  const amrex::DistributionMapping ranks(cells);
  std::vector<amrex::MultiFab> currents;
  std::vector<Field> fields;
  for (int c = 0; c < 3; ++c) {
    const amrex::IntVect nodal = amrex::IntVect(1) - amrex::IntVect::TheDimensionVector(c);
    currents.emplace_back(amrex::convert(cells, nodal), ranks, 2, 2).setVal(7);
    fields.push_back(borrow_field(currents.back(), geometry, 1));
  }

  // A particle in each box's lowest corner, which has come from the box below in y.
  std::array<std::vector<double>, 3> corners;
  std::vector<int> boxes;
  for (amrex::MFIter box(currents[0]); box.isValid(); ++box) {
    for (int axis = 0; axis < 3; ++axis) corners[axis].push_back(box.validbox().smallEnd(axis));
    boxes.push_back(box.LocalIndex());
  }
  const ExecutionSpace space;
  const auto array = [&](const auto& values) { return upload(space, "particles", values); };
  const auto all = [&](double value) { return array(std::vector(boxes.size(), value)); };
#ifdef AMREX_USE_MPI
  MPI_Comm comm = amrex::ParallelContext::CommunicatorSub();
#else
  MPI_Comm comm = MPI_COMM_SELF;
#endif
  YeeDeposit(space, fields[0].shape(), comm, {.hi = {side, side, side}, .dt = 1})
      .run(space,
           yee_particles(std::array{array(corners[0]), array(corners[1]), array(corners[2])},
                         std::array{all(0), all(0.75), all(0)}, all(5), array(boxes)),
           fields[0], fields[1], fields[2]);

  for (amrex::MFIter box(currents[1]); box.isValid(); ++box) {
    const amrex::Box valid = box.validbox();
    const amrex::IntVect top = valid.bigEnd();
    EXPECT_NEAR(currents[1][box](top, 1), 3, 1e-14);  // 5 times a velocity of 0.6
    EXPECT_EQ(currents[1][box](top - amrex::IntVect(0, 1, 0), 1), 0);
  }
  EXPECT_EQ(currents[0].norm0(1), 0);
  EXPECT_EQ(currents[1].min(0), 7);
  EXPECT_THROW(borrow_field(currents[0], geometry, 2), InputError);
}

}  // namespace
}  // namespace halobench::test
