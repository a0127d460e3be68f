#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace halobench::bench {

/// The collectives that the harness needs. A group of one never calls MPI, so it works without.
class Ranks {
 public:
  /// This process alone.
  Ranks() = default;
  explicit Ranks(MPI_Comm comm);

  [[nodiscard]] MPI_Comm comm() const { return comm_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  void barrier() const;
  [[nodiscard]] double max(double value) const;
  [[nodiscard]] std::int64_t most(std::int64_t count) const {
    return static_cast<std::int64_t>(max(static_cast<double>(count)));
  }
  [[nodiscard]] double sum(double value) const;
  [[nodiscard]] long double sum(long double value) const;
  [[nodiscard]] std::uint64_t sum(std::uint64_t value) const;
  [[nodiscard]] bool any(bool value) const { return max(value ? 1 : 0) > 0; }
  [[nodiscard]] std::string broadcast(std::string text, int from = 0) const;
  /// Every rank's text, on every rank.
  [[nodiscard]] std::vector<std::string> gather(const std::string& text) const;
  /// On the root, calls `visit` with each rank's text in turn.
  void visit_on_root(const std::string& text,
                     const std::function<void(const std::string&)>& visit) const;
  /// The lowest rank's text that is not empty, if any.
  [[nodiscard]] std::string first(const std::string& text) const;

  /// Runs `step`. If it throws InputError on any rank, all ranks throw the lowest one's.
  void agree_on(const std::function<void()>& step) const;

 private:
  MPI_Comm comm_ = MPI_COMM_SELF;
  int rank_ = 0;
  int size_ = 1;
};

/// Seconds that `work` takes on the slowest rank, from a common start. Collective.
double time_once(const Ranks& ranks, const std::function<void()>& work);

/// Starts MPI, and finalizes it when it goes.
class MpiJob {
 public:
  MpiJob();
  ~MpiJob();
  MpiJob(const MpiJob&) = delete;
  MpiJob& operator=(const MpiJob&) = delete;

  [[nodiscard]] const Ranks& world() const { return world_; }
  /// The ranks that share this one's memory.
  [[nodiscard]] const Ranks& node() const { return node_; }

 private:
  Ranks world_;
  Ranks node_;
};

}  // namespace halobench::bench
