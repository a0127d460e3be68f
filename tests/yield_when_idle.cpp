// Preloaded under MPICH, whose ranks spin while they wait. With more ranks than cores, each message
// would cost a whole time slice.
#include <dlfcn.h>
#include <sched.h>

extern "C" unsigned ucp_worker_progress(void* worker) {
  static auto* const real =
      reinterpret_cast<decltype(&ucp_worker_progress)>(dlsym(RTLD_NEXT, "ucp_worker_progress"));
  const unsigned events = real(worker);
  if (events == 0) sched_yield();
  return events;
}
