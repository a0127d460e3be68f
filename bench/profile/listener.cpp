#include <Kokkos_Core.hpp>

#include "halobench/platform/launch.hpp"
#include "profile/events.hpp"

namespace halobench::bench {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using tools::EventSet;
using Space = Kokkos::Tools::SpaceHandle;

// Kokkos's callbacks take no pointer to state.
ProfileEvents* events = nullptr;
EventSet users_tool;

template <auto Callback, class... Arguments>
void forward(Arguments... arguments) {
  if (users_tool.*Callback != nullptr) (users_tool.*Callback)(arguments...);
}

/// Fences, as the user's tool may have turned off Kokkos's own fences.
void fence() {
  Kokkos::fence("halobench::profile");
}

template <auto Callback>
void begin_kernel(const char* name, std::uint32_t device, std::uint64_t* id) {
  forward<Callback>(name, device, id);
  events->begin(name, Scope::kernel);
}

template <auto Callback, class... Id>
void end(Id... id) {
  fence();
  events->end();
  forward<Callback>(id...);
}

void push_region(const char* name) {
  forward<&EventSet::push_region>(name);
  events->begin(name, Scope::region);
}

/// A tool of the user's numbers the sections, if it follows them.
void create_section(const char* name, std::uint32_t* number) {
  static std::uint32_t next = 0;
  *number = next++;
  forward<&EventSet::create_profile_section>(name, number);
  events->create_section(name, *number);
}

void start_section(std::uint32_t number) {
  forward<&EventSet::start_profile_section>(number);
  fence();
  events->start_section(number);
}

void stop_section(std::uint32_t number) {
  fence();
  events->stop_section(number);
  forward<&EventSet::stop_profile_section>(number);
}

void begin_copy(Space to, const char* label, const void* target, Space from,
                const char* source_label, const void* source, std::uint64_t bytes) {
  forward<&EventSet::begin_deep_copy>(to, label, target, from, source_label, source, bytes);
  events->begin(copy_name(to.name, from.name), Scope::kernel);
}

void allocate(Space space, const char* label, const void* address, std::uint64_t bytes) {
  forward<&EventSet::allocate_data>(space, label, address, bytes);
  events->allocate(space.name, address, bytes);
}

void deallocate(Space space, const char* label, const void* address, std::uint64_t bytes) {
  events->deallocate(address);
  forward<&EventSet::deallocate_data>(space, label, address, bytes);
}

}  // namespace

Listener::Listener(ProfileEvents& profiler) {
  fence();
  events = &profiler;
  users_tool = tools::get_callbacks();
  EventSet ours = users_tool;
  ours.begin_parallel_for = begin_kernel<&EventSet::begin_parallel_for>;
  ours.begin_parallel_reduce = begin_kernel<&EventSet::begin_parallel_reduce>;
  ours.begin_parallel_scan = begin_kernel<&EventSet::begin_parallel_scan>;
  ours.end_parallel_for = end<&EventSet::end_parallel_for, std::uint64_t>;
  ours.end_parallel_reduce = end<&EventSet::end_parallel_reduce, std::uint64_t>;
  ours.end_parallel_scan = end<&EventSet::end_parallel_scan, std::uint64_t>;
  ours.push_region = push_region;
  ours.pop_region = end<&EventSet::pop_region>;
  ours.create_profile_section = create_section;
  ours.start_profile_section = start_section;
  ours.stop_profile_section = stop_section;
  ours.begin_deep_copy = begin_copy;
  ours.end_deep_copy = end<&EventSet::end_deep_copy>;
  ours.allocate_data = allocate;
  ours.deallocate_data = deallocate;
  tools::set_callbacks(ours);
}

Listener::~Listener() {
  tools::set_callbacks(users_tool);
}

void in_region(const std::string& name, const std::function<void()>& work) {
  const ToolRegion region(name.c_str());
  work();
}

}  // namespace halobench::bench
