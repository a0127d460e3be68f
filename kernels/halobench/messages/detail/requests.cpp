#include "halobench/messages/detail/requests.hpp"

#include <stdexcept>
#include <string>

#include "halobench/input_error.hpp"
#include "halobench/rank_left_error.hpp"

namespace halobench::detail {

Requests::Requests(Connection& connection, std::size_t capacity)
    : connection_(connection), completed_(capacity), statuses_(capacity) {
  requests_.reserve(capacity);
  entries_.reserve(capacity);
  connection.users_.push_back(this);
}

Requests::~Requests() {
  // Closing first frees a peer that is itself waiting here.
  if (!is_complete()) connection_.close();
  settle();
  std::erase(connection_.users_, this);
}

MPI_Request* Requests::add(Role role, int peer) {
  if (pending_++ == 0) {
    requests_.clear();
    entries_.clear();
  }
  entries_.push_back({role, peer, 2 * connection_.calls_ - (role == Role::signal ? 0 : 1)});
  return &requests_.emplace_back();
}

void Requests::send(const void* buffer, int count, MPI_Datatype type, int peer) {
  MPI_Isend(buffer, count, type, peer, connection_.tag_, connection_.comm(), add(Role::send, peer));
}

// Any tag, so that a call of another signature is noticed. The notice of closing cannot match, as
// its receive was posted earlier.
void Requests::receive(void* buffer, int count, MPI_Datatype type, int peer) {
  MPI_Irecv(buffer, count, type, peer, MPI_ANY_TAG, connection_.comm(), add(Role::receive, peer));
}

void Requests::send_signal(int peer, int tag) {
  MPI_Isend(nullptr, 0, MPI_BYTE, peer, tag, connection_.comm(), add(Role::send, peer));
}

void Requests::receive_signal(int peer, int tag) {
  MPI_Irecv(nullptr, 0, MPI_BYTE, peer, tag, connection_.comm(), add(Role::signal, peer));
}

std::span<const int> Requests::take_completed() {
  if (is_complete()) return {};
  int count = 0;
  MPI_Testsome(static_cast<int>(requests_.size()), requests_.data(), &count, completed_.data(),
               statuses_.data());
  pending_ -= count;
  for (int at = 0; at < count; ++at) {
    const Entry& entry = entries_[completed_[at]];
    if (entry.role != Role::receive || statuses_[at].MPI_TAG == connection_.tag_) continue;
    connection_.fail(std::make_exception_ptr(
        InputError("field: this rank and rank " + std::to_string(entry.peer) +
                   " named different components, or one gave a wrong field; build a new plan, and "
                   "make the same call on every rank")));
  }
  if (count > 0) return std::span(completed_).first(count);

  connection_.poll_neighbours();
  for (std::size_t at = 0; at < requests_.size(); ++at) {
    const Entry& entry = entries_[at];
    if (requests_[at] == MPI_REQUEST_NULL || !connection_.has_left(entry.peer, entry.step))
      continue;
    connection_.fail(std::make_exception_ptr(
        RankLeftError("rank " + std::to_string(entry.peer) +
                      " failed, or destroyed its plan, before it completed this call")));
  }
  return {};
}

void Requests::settle() {
  for (std::size_t at = 0; at < requests_.size(); ++at) {
    MPI_Request& request = requests_[at];
    const auto [role, peer, step] = entries_[at];
    if (request != MPI_REQUEST_NULL && role == Role::signal) {
      connection_.adopt(request);
      continue;
    }
    while (request != MPI_REQUEST_NULL) {
      int is_complete = 0;
      connection_.poll_neighbours();
      if (!connection_.has_left(peer, step)) {
        MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
      } else if (role == Role::send) {
        MPI_Request_free(&request);  // nobody will read its buffer
      } else {
        MPI_Cancel(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
      }
    }
  }
  requests_.clear();
  pending_ = 0;
}

}  // namespace halobench::detail
