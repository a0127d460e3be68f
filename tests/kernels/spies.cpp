#include "spies.hpp"

#include <mpi.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

std::array<halobench::test::Send, 4096> sends;  // fixed, so that spying allocates nothing
std::size_t send_count = 0;
int pretended_node_size = 0;
thread_local std::int64_t allocations = 0;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                         MPI_Comm comm, MPI_Request* request) {
  int size = 0;
  MPI_Type_size(datatype, &size);
  if (send_count < sends.size()) sends[send_count++] = {dest, tag, std::int64_t{count} * size};
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info,
                                   MPI_Comm* newcomm) {
  if (pretended_node_size == 0) return PMPI_Comm_split_type(comm, split_type, key, info, newcomm);
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return MPI_Comm_split(comm, rank / pretended_node_size, key, newcomm);
}

#ifndef __CUDA_ARCH__
void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes);
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
#endif

namespace halobench::test {

std::vector<Send> take_sends() {
  return {sends.begin(), sends.begin() + std::exchange(send_count, 0)};
}

PretendNodes::PretendNodes(int ranks_per_node) {
  pretended_node_size = ranks_per_node;
}

PretendNodes::~PretendNodes() {
  pretended_node_size = 0;
}

std::int64_t heap_allocations() {
  return allocations;
}

}  // namespace halobench::test
