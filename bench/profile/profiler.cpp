#include "profile/profiler.hpp"

#include <algorithm>
#include <utility>

namespace halobench::bench {
namespace {

const char* kind_of_memory(const std::string& space) {
  const auto has = [&](const char* part) { return space.find(part) != std::string::npos; };
  if (has("UVM") || has("Managed") || has("SharedUSM")) return "managed";
  if (has("Pinned") || has("HostUSM")) return "pinned";
  return space == "Host" ? "host" : "device";
}

}  // namespace

Profiler::Profiler(std::size_t trace_capacity, Clock::time_point origin)
    : trace_capacity_(trace_capacity), origin_(origin), start_(now()) {}

void Profiler::begin(const std::string& name, Scope scope) {
  const std::scoped_lock lock(mutex_);
  own_thread().frames.push_back({&*times_.try_emplace(name).first, scope, now()});
}

void Profiler::end() {
  const double time = now();
  const std::scoped_lock lock(mutex_);
  if (Thread& thread = own_thread(); !thread.frames.empty()) close(thread, time);
}

void Profiler::create_section(const std::string& name, std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  sections_.insert_or_assign(number, Section{&*times_.try_emplace(name).first});
}

void Profiler::start_section(std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  if (sections_.contains(number)) sections_.at(number).start = now();
}

void Profiler::stop_section(std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  if (!sections_.contains(number)) return;  // older than the profile
  Section& section = sections_.at(number);
  const std::optional<double> start = std::exchange(section.start, std::nullopt);
  if (!start || is_paused_) return;
  const double seconds = now() - *start;
  ++section.entry->second.calls;
  section.entry->second.inclusive += seconds;
  // Each has a track of its own, as a track's events must nest.
  constexpr int first_track = 1000;
  if (events_.size() < trace_capacity_)
    events_.push_back({&section.entry->first, first_track + static_cast<int>(number % first_track),
                       *start, seconds});
}

void Profiler::finish() {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, thread] : threads_) {
    while (!thread.frames.empty()) close(thread, now());
  }
}

void Profiler::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  if (is_paused != is_paused_) paused_seconds_ += is_paused ? -now() : now();
  is_paused_ = is_paused;
}

void Profiler::close(Thread& thread, double now) {
  const Frame frame = thread.frames.back();
  thread.frames.pop_back();
  if (is_paused_) return;
  const double seconds = now - frame.start;
  Times& times = frame.entry->second;
  ++times.calls;
  times.exclusive += seconds - frame.in_children;
  const bool is_recursive = std::ranges::count(thread.frames, frame.entry, &Frame::entry) > 0;
  if (!is_recursive) times.inclusive += seconds;
  if (!thread.frames.empty()) thread.frames.back().in_children += seconds;
  if (events_.size() < trace_capacity_) {
    events_.push_back({&frame.entry->first, thread.number, frame.start, seconds});
  }
}

void Profiler::allocate(const std::string& space, const void* address, std::uint64_t bytes) {
  if (bytes == 0) return;  // under CUDA, each launch of teams reports one
  const std::scoped_lock lock(mutex_);
  std::string region = "(no region)";
  for (const Frame& frame : own_thread().frames) {
    if (frame.scope == Scope::region) region = frame.entry->first;
  }
  Memory& memory = memory_[{kind_of_memory(space), region}];
  ++memory.allocations;
  memory.change(static_cast<double>(bytes), now());
  live_[address] = {&memory, static_cast<double>(bytes)};
}

void Profiler::deallocate(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto found = live_.extract(address);
  if (found.empty()) return;  // older than the profile
  const auto [memory, bytes] = found.mapped();
  ++memory->frees;
  memory->change(-bytes, now());
}

void Profiler::Memory::change(double by, double now) {
  byte_seconds += bytes * (now - last_change);
  last_change = now;
  bytes += by;
  peak = std::max(peak, bytes);
}

Json Profiler::totals() {
  const std::scoped_lock lock(mutex_);
  const double time = now();
  Json regions = Json::array();
  for (const auto& [name, times] : times_) {
    if (times.calls > 0) regions.push_back({name, times.calls, times.exclusive, times.inclusive});
  }
  Json memories = Json::array();
  for (auto& [place, memory] : memory_) {
    memory.change(0, time);
    memories.push_back({place.first, place.second, memory.allocations, memory.frees,
                        memory.byte_seconds / (time - start_), memory.peak});
  }
  return {{"seconds", time - start_ - paused_seconds_}, {"regions", regions}, {"memory", memories}};
}

double Profiler::now() const {
  return std::chrono::duration<double>(Clock::now() - origin_).count();
}

Profiler::Thread& Profiler::own_thread() {
  const Thread next{static_cast<int>(threads_.size())};
  return threads_.try_emplace(std::this_thread::get_id(), next).first->second;
}

}  // namespace halobench::bench
