#include "core/ranks.hpp"

#include <chrono>
#include <numeric>

#include "halobench/input_error.hpp"

namespace halobench::bench {

Ranks::Ranks(MPI_Comm comm) : comm_(comm) {
  MPI_Comm_rank(comm, &rank_);
  MPI_Comm_size(comm, &size_);
}

void Ranks::barrier() const {
  if (size_ > 1) MPI_Barrier(comm_);
}

double Ranks::max(double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm_);
  return value;
}

double Ranks::sum(double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm_);
  return value;
}

long double Ranks::sum(long double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_LONG_DOUBLE, MPI_SUM, comm_);
  return value;
}

std::uint64_t Ranks::sum(std::uint64_t value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, comm_);
  return value;
}

std::string Ranks::broadcast(std::string text, int from) const {
  if (size_ == 1) return text;
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, from, comm_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, from, comm_);
  return text;
}

std::vector<std::string> Ranks::gather(const std::string& text) const {
  if (size_ == 1) return {text};
  const int length = static_cast<int>(text.size());
  std::vector<int> lengths(size_);
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, comm_);
  std::vector<int> starts(size_);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string joined(starts.back() + lengths.back(), '\0');
  MPI_Allgatherv(text.data(), length, MPI_CHAR, joined.data(), lengths.data(), starts.data(),
                 MPI_CHAR, comm_);
  std::vector<std::string> texts(size_);
  for (int rank = 0; rank < size_; ++rank) texts[rank] = joined.substr(starts[rank], lengths[rank]);
  return texts;
}

void Ranks::visit_on_root(const std::string& text,
                          const std::function<void(const std::string&)>& visit) const {
  if (!is_root()) {
    MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, 0, comm_);
    return;
  }
  visit(text);
  for (int rank = 1; rank < size_; ++rank) {
    MPI_Status status;
    MPI_Probe(rank, 0, comm_, &status);
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    std::string theirs(length, '\0');
    MPI_Recv(theirs.data(), length, MPI_CHAR, rank, 0, comm_, MPI_STATUS_IGNORE);
    visit(theirs);
  }
}

std::string Ranks::first(const std::string& text) const {
  const int lowest = -static_cast<int>(max(text.empty() ? -size_ : -rank_));
  return lowest == size_ ? std::string() : broadcast(text, lowest);
}

void Ranks::agree_on(const std::function<void()>& step) const {
  std::string message;
  try {
    step();
  } catch (const InputError& error) {
    message = error.what();
  }
  message = first(message);
  if (!message.empty()) throw InputError(message);
}

double time_once(const Ranks& ranks, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  ranks.barrier();
  const auto start = Clock::now();
  work();
  return ranks.max(std::chrono::duration<double>(Clock::now() - start).count());
}

MpiJob::MpiJob() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  world_ = Ranks(MPI_COMM_WORLD);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  node_ = Ranks(node);
}

MpiJob::~MpiJob() {
  MPI_Comm node = node_.comm();
  MPI_Comm_free(&node);
  MPI_Finalize();
}

}  // namespace halobench::bench
