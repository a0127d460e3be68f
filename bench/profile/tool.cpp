// The profiler as a library for KOKKOS_TOOLS_LIBS. It uses Kokkos's C interface, and links none.
#include <impl/Kokkos_Profiling_C_Interface.h>
#include <mpi.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>

#include "core/launch_environment.hpp"
#include "core/markdown.hpp"
#include "profile/profiler.hpp"
#include "profile/trace.hpp"
#include "results/profile.hpp"

namespace {

using namespace halobench::bench;
using Space = Kokkos_Profiling_SpaceHandle;

bool is_mpi_running() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started != 0 && finished == 0;
}

struct Tool {
  Tool() {
    if (is_mpi_running()) {
      MPI_Comm own = MPI_COMM_NULL;
      MPI_Comm_dup(MPI_COMM_WORLD, &own);
      ranks = Ranks(own);
    }
    trace = std::make_unique<Trace>(ranks);
    profiler =
        std::make_unique<Profiler>(trace_path == nullptr ? 0 : trace->room(), trace->origin());
  }

  void report() {
    profiler->finish();
    // Ranks report together only if MPI runs for the whole life of Kokkos.
    std::string suffix;
    if (ranks.size() > 1 && !is_mpi_running()) {
      suffix = '.' + std::to_string(ranks.rank());
      ranks = Ranks();
    } else if (ranks.size() == 1 && (launched_copies() > 1 || launched_rank() > 0)) {
      suffix = '.' + std::to_string(launched_rank());
    }
    const Profile profile = merge_profiles(*profiler, ranks);
    if (ranks.is_root())
      std::cout << '\n' + heading("Profile" + suffix) + render_profile(profile) << std::flush;
    if (trace_path == nullptr) return;
    trace->add(*profiler);
    const std::string text = trace->text();
    if (ranks.is_root() && !(std::ofstream(trace_path + suffix) << text << std::flush)) {
      std::cerr << "halobench: HALOBENCH_TRACE: cannot write " << trace_path << suffix << '\n';
    }
  }

  const char* trace_path = std::getenv("HALOBENCH_TRACE");
  Ranks ranks;
  std::unique_ptr<Trace> trace;
  std::unique_ptr<Profiler> profiler;
  Kokkos_Tools_toolInvokedFenceFunction fence = nullptr;
};

Tool* tool = nullptr;  // never freed: a program's static arrays may go after ours would

void begin(const char* name, Scope scope = Scope::kernel) {
  tool->profiler->begin(name, scope);
}

void end() {
  tool->profiler->end();
}

}  // namespace

// Kokkos fences before each kernel's and region's callback, but not before a copy's or a section's.
#pragma GCC visibility push(default)
extern "C" {

void kokkosp_init_library(int /*order*/, std::uint64_t /*version*/, std::uint32_t /*devices*/,
                          Kokkos_Profiling_KokkosPDeviceInfo* /*info*/) {
  tool = new Tool;
}
void kokkosp_provide_tool_programming_interface(std::uint32_t /*count*/,
                                                Kokkos_Tools_ToolProgrammingInterface actions) {
  tool->fence = actions.fence;
}
void kokkosp_finalize_library() {
  tool->report();
}

void kokkosp_begin_parallel_for(const char* name, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  begin(name);
}
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t /*device*/,
                                   std::uint64_t* /*id*/) {
  begin(name);
}
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t /*device*/,
                                 std::uint64_t* /*id*/) {
  begin(name);
}
void kokkosp_end_parallel_for(std::uint64_t /*id*/) {
  end();
}
void kokkosp_end_parallel_reduce(std::uint64_t /*id*/) {
  end();
}
void kokkosp_end_parallel_scan(std::uint64_t /*id*/) {
  end();
}
void kokkosp_push_profile_region(const char* name) {
  begin(name, Scope::region);
}
void kokkosp_pop_profile_region() {
  end();
}

void kokkosp_create_profile_section(const char* name, std::uint32_t* number) {
  static std::atomic<std::uint32_t> next = 0;
  *number = next++;
  tool->profiler->create_section(name, *number);
}
void kokkosp_start_profile_section(std::uint32_t number) {
  tool->fence(0);
  tool->profiler->start_section(number);
}
void kokkosp_stop_profile_section(std::uint32_t number) {
  tool->fence(0);
  tool->profiler->stop_section(number);
}

void kokkosp_begin_deep_copy(Space to, const char* /*label*/, const void* /*target*/, Space from,
                             const char* /*source_label*/, const void* /*source*/,
                             std::uint64_t /*bytes*/) {
  begin(copy_name(to.name, from.name).c_str());
}
void kokkosp_end_deep_copy() {
  tool->fence(0);
  end();
}

void kokkosp_allocate_data(Space space, const char* /*label*/, const void* address,
                           std::uint64_t bytes) {
  tool->profiler->allocate(space.name, address, bytes);
}
void kokkosp_deallocate_data(Space /*space*/, const char* /*label*/, const void* address,
                             std::uint64_t /*bytes*/) {
  tool->profiler->deallocate(address);
}
}
#pragma GCC visibility pop
