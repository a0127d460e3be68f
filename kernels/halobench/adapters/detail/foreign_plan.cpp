#include "halobench/adapters/detail/foreign_plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <list>

#include "halobench/halo/detail/bindings.hpp"
#include "halobench/halo/plan.hpp"
#include "halobench/input_error.hpp"
#include "halobench/platform/vendor.hpp"
#include "halobench/platform/vendor_stream.hpp"

namespace halobench::detail {
namespace {

/// Kokkos can start only once in a process, whereas the calling code may start and stop often.
void start_kokkos(const ForeignRuntime& runtime) {
  if (on_gpu != (runtime.gpu_ordinal >= 0)) {
    throw InputError(
        "fields: only one of their code and halobench was built for a GPU; build both for the same "
        "device");
  }
  if (Kokkos::is_finalized())
    throw InputError("Kokkos: it was finalized; do that after the last call");
  if (!Kokkos::is_initialized()) {
    Kokkos::InitializationSettings settings;
    settings.set_num_threads(runtime.threads).set_disable_warnings(true);
    if (on_gpu) settings.set_device_id(runtime.gpu_ordinal);
    Kokkos::initialize(settings);
    std::atexit([] {
      if (!Kokkos::is_finalized()) Kokkos::finalize();
    });
  }
  if (const auto gpu = current_gpu(); gpu && gpu->ordinal != runtime.gpu_ordinal) {
    throw InputError("fields: they are on another GPU than Kokkos; start both on the same one");
  }
}

/// The arrays that one field of a plan was last called with, the latest first.
class BorrowedFields {
 public:
  explicit BorrowedFields(FieldShape shape) : shape_(std::move(shape)) {}

  const AnyField& find(const std::vector<void*>& boxes) {
    const auto found = std::ranges::find(recent_, boxes, &Entry::boxes);
    if (found != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, found);
    } else {
      recent_.push_front({boxes, borrow(boxes)});
      if (recent_.size() > Bindings::capacity) recent_.pop_back();
    }
    return recent_.front().field;
  }

 private:
  struct Entry {
    std::vector<void*> boxes;
    AnyField field;
  };

  [[nodiscard]] AnyField borrow(const std::vector<void*>& boxes) const {
    std::vector<LentMemory> lent;
    for (const int box : shape_.local_boxes()) {
      const BoxStorage dense = BoxStorage::dense(shape_.storage(box).points, 0);
      lent.push_back({boxes.at(lent.size()),
                      {1, dense.row_stride, dense.plane_stride, dense.component_stride}});
    }
    return {shape_, lent};
  }

  FieldShape shape_;
  std::list<Entry> recent_;
};

}  // namespace

struct ForeignPlan::State {
  ExecutionSpace space;
  HaloPlan plan;
  std::vector<BorrowedFields> fields{};
  std::vector<FieldPart> parts{};
  void* stream = nullptr;  ///< that of `space`, once a call has named one
};

ForeignPlan::ForeignPlan(const ForeignRuntime& runtime, const std::vector<HaloField>& fields,
                         const HaloOptions& options) {
  start_kokkos(runtime);
  MPI_Comm comm =
      runtime.comm != nullptr ? *static_cast<const MPI_Comm*>(runtime.comm) : MPI_COMM_SELF;
  const ExecutionSpace space;
  state_ = std::make_unique<State>(State{space, HaloPlan(space, fields, comm, options)});
  for (const HaloField& field : fields) state_->fields.emplace_back(field.shape);
  space.fence("halobench::halo::after_plan");
}

ForeignPlan::~ForeignPlan() = default;

void ForeignPlan::run(void* stream, std::span<const ForeignField> fields) {
  State& state = *state_;
  if (stream != state.stream) {
    state.space.fence("halobench::halo::before_other_stream");
    state.space = space_on_stream(stream);
    state.stream = stream;
  }
  state.parts.clear();
  for (const auto& [boxes, first, count] : fields)
    state.parts.emplace_back(state.fields[state.parts.size()].find(boxes), first, count);
  state.plan.run(state.space, state.parts);
}

}  // namespace halobench::detail
