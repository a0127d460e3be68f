#pragma once

#include <mpi.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

namespace halobench::detail {

// The tag of a call's messages is its signature, which is below these.
inline constexpr int done_tag = 32'000;
inline constexpr int receipt_tag = 32'001;
inline constexpr int closing_tag = 32'002;

class Requests;
struct ConnectionState;

/// A duplicate of a communicator, over which neighbouring ranks make the same sequence of calls.
/// Making it is collective, but destroying it waits for no other rank: it only tells the neighbours
/// how far this rank came. One that needs a later call then throws, where it would have hung.
class Connection {
 public:
  /// Throws InputError for a communicator that cannot be used.
  explicit Connection(MPI_Comm comm);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  [[nodiscard]] MPI_Comm comm() const;

  /// Names the ranks that this one exchanges with, which must name it too. Call it once, before any
  /// call, and only when the construction can no longer fail on any rank.
  void watch(std::vector<int> neighbours);

  /// The messages of a call must have the same `signature` on both ends. A signature of 0
  /// is told from all others for certain. Throws if a call failed.
  void begin_call(std::uint64_t signature = 0);
  /// All messages of the call but its signals have been posted.
  void mark_posted() { step_ = 2 * calls_ - 1; }
  void end_call() { step_ = 2 * calls_; }

 private:
  friend class Requests;

  /// Whether `rank` has closed its end before reaching `step`.
  [[nodiscard]] bool has_left(int rank, std::int64_t step) const;
  void poll_neighbours();
  void close();
  /// Closes, settles all messages under way, and throws `error`, as every later call will.
  [[noreturn]] void fail(const std::exception_ptr& error);
  /// Takes over the receive of a signal that may still come.
  void adopt(MPI_Request signal);

  std::shared_ptr<ConnectionState> state_;
  std::vector<Requests*> users_;
  std::int64_t calls_ = 0;
  std::int64_t step_ = 0;  ///< call n has the steps 2n - 1 and 2n
  int tag_ = 0;
  std::exception_ptr failure_;
};

}  // namespace halobench::detail
