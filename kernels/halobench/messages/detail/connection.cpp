#include "halobench/messages/detail/connection.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "halobench/messages/detail/requests.hpp"
#include "halobench/platform/communicator.hpp"

namespace halobench::detail {

/// What outlives a Connection, until its neighbours have closed too.
struct ConnectionState {
  void close(std::int64_t step) {
    if (last_step >= 0) return;
    last_step = step;
    for (const int rank : neighbours) {
      MPI_Isend(&last_step, 1, MPI_INT64_T, rank, closing_tag, comm, &notices.emplace_back());
    }
  }

  /// Returns whether all neighbours have closed, and this has therefore been released.
  bool release() {
    int is_over = 0;
    MPI_Testall(static_cast<int>(notices.size()), notices.data(), &is_over, MPI_STATUSES_IGNORE);
    if (is_over == 0) return false;
    const bool ended_alike =
        last_step % 2 == 0 && std::ranges::count(last_steps, last_step) == std::ssize(last_steps);
    for (MPI_Request& signal : signals) {
      if (!ended_alike) MPI_Cancel(&signal);
      MPI_Wait(&signal, MPI_STATUS_IGNORE);
    }
    // Otherwise messages may be left over, which a later communicator with the same context would
    // receive. The standard expects MPI_Comm_free to be local, as it is in Open MPI and MPICH.
    if (ended_alike) MPI_Comm_free(&comm);
    return true;
  }

  MPI_Comm comm = MPI_COMM_SELF;
  std::vector<int> neighbours;           ///< rising
  std::vector<std::int64_t> last_steps;  ///< of each, once its notice has come
  std::vector<MPI_Request> notices;      ///< a receive from each, then a send to each
  std::vector<MPI_Request> signals;
  std::int64_t last_step = -1;
  bool has_owner = true;
};

namespace {

/// The states of this process that have not been released.
class States {
 public:
  static States& instance() {
    static States& states = *new States;  // MPI_Finalize may be called after static destructors
    return states;
  }

  void add(std::shared_ptr<ConnectionState> state) {
    const std::scoped_lock lock(mutex_);
    states_.push_back(std::move(state));
  }

  void disown(ConnectionState& state) {
    const std::scoped_lock lock(mutex_);
    state.has_owner = false;
    std::erase_if(states_, [](const auto& one) { return !one->has_owner && one->release(); });
  }

 private:
  /// MPI_Finalize first deletes the attributes of MPI_COMM_SELF, while MPI still works.
  States() {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release_all, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    MPI_Comm_free_keyval(&key);
  }

  static int release_all(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*extra*/) {
    auto& states = instance().states_;
    for (const auto& state : states) state->close(1);
    while (!states.empty()) std::erase_if(states, [](const auto& one) { return one->release(); });
    return MPI_SUCCESS;
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<ConnectionState>> states_;
};

}  // namespace

Connection::Connection(MPI_Comm comm) : state_(std::make_shared<ConnectionState>()) {
  int is_running = 0;
  MPI_Initialized(&is_running);
  if (size_of(comm) == 1 && is_running == 0) return;
  MPI_Comm_dup(comm, &state_->comm);
  States::instance().add(state_);
}

Connection::~Connection() {
  if (comm() == MPI_COMM_SELF) return;
  close();
  States::instance().disown(*state_);
}

MPI_Comm Connection::comm() const {
  return state_->comm;
}

void Connection::watch(std::vector<int> neighbours) {
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  state_->last_steps.resize(neighbours.size());
  state_->notices.reserve(2 * neighbours.size());
  for (std::size_t at = 0; at < neighbours.size(); ++at) {
    MPI_Irecv(&state_->last_steps[at], 1, MPI_INT64_T, neighbours[at], closing_tag, comm(),
              &state_->notices.emplace_back());
  }
  state_->neighbours = std::move(neighbours);
}

void Connection::begin_call(std::uint64_t signature) {
  if (failure_) std::rethrow_exception(failure_);
  ++calls_;
  tag_ = signature == 0 ? 0 : static_cast<int>(1 + signature % (done_tag - 1));
}

bool Connection::has_left(int rank, std::int64_t step) const {
  const auto at = std::ranges::lower_bound(state_->neighbours, rank) - state_->neighbours.begin();
  return state_->notices[at] == MPI_REQUEST_NULL && state_->last_steps[at] < step;
}

void Connection::poll_neighbours() {
  int which = 0;
  int has_come = 0;
  MPI_Testany(static_cast<int>(state_->neighbours.size()), state_->notices.data(), &which,
              &has_come, MPI_STATUS_IGNORE);
}

void Connection::close() {
  state_->close(step_);
}

void Connection::fail(const std::exception_ptr& error) {
  failure_ = error;
  close();
  for (Requests* requests : users_) requests->settle();
  std::rethrow_exception(error);
}

void Connection::adopt(MPI_Request signal) {
  state_->signals.push_back(signal);
}

}  // namespace halobench::detail
