#include "suites/halo/amrex_runtime.hpp"

#include <AMReX.H>
#include <AMReX_FabArrayBase.H>
#include <AMReX_ParmParse.H>

#include <exception>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>
#include <tuple>
#include <vector>

#include "core/trial.hpp"
#include "halobench/messages/gpu_aware_mpi.hpp"
#include "halobench/platform/vendor.hpp"

namespace halobench::bench {
namespace {

#ifndef AMREX_USE_MPI
using amrex::mpidatatypes::MPI_COMM_WORLD;
#endif

/// They follow the case's own parameters, which they leave alone.
void set_default_parameters() {
  amrex::ParmParse parameters("amrex");
  const auto unless_given = [&](const char* name, int value) {
    if (!parameters.contains(name)) parameters.add(name, value);
  };
  unless_given("verbose", 0);
  unless_given("use_gpu_aware_mpi", takes_device_pointers(gpu_aware_mpi()) ? 1 : 0);
  // Its pool grows in the warm-up; by default it would take most of the GPU at once.
  unless_given("the_arena_init_size", 1 << 23);
  parameters.add("signal_handling", 0);
  parameters.add("throw_exception", 1);
  parameters.add("the_managed_arena_init_size", 0);
#if !HALOBENCH_MANAGED_MEMORY
  parameters.add("the_arena_is_managed", 0);
#endif
  amrex::ParmParse("tiny_profiler").add("enabled", 0);
}

std::string to_argument(const std::string& key, const Value& value) {
  if (value.is_text()) return key + '=' + value.as<std::string>();
  const bool is_list = std::holds_alternative<Value::List>(value.held);
  std::ostringstream text;
  text << std::setprecision(17) << key << '=';
  for (const double number : is_list ? value.as<Value::List>() : Value::List{value.as<double>()})
    text << number << ' ';
  return text.str();
}

/// Not every AMReX can be told its GPU: that came with 25.12.
template <class Ordinal>
void initialize_amrex(const Values& parameters, Ordinal gpu_ordinal) {
  std::vector<std::string> words{"halobench"};
  for (const auto& [key, value] : parameters) words.push_back(to_argument(key, value));
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) pointers[at] = words[at].data();
  int argc = words.size() > 1 ? static_cast<int>(words.size()) : 0;
  char** argv = pointers.data();
  if constexpr (requires {
                  amrex::Initialize(MPI_COMM_WORLD, std::cerr, std::cerr, nullptr, gpu_ordinal);
                }) {
    amrex::Initialize(argc, argv, true, MPI_COMM_WORLD, set_default_parameters, std::cerr,
                      std::cerr, nullptr, gpu_ordinal);
  } else {
    amrex::Initialize(argc, argv, true, MPI_COMM_WORLD, set_default_parameters, std::cerr);
  }
}

// AMReX keeps most parameters in statics, which outlast Finalize. These can be put back.
auto restorable_values() {
  using amrex::FabArrayBase;
  return std::tie(FabArrayBase::comm_tile_size, FabArrayBase::mfiter_tile_size,
                  FabArrayBase::MaxComp);
}
bool is_restorable(const std::string& key) {
  return key == "fabarray.comm_tile_size" || key == "fabarray.mfiter_tile_size" ||
         key == "fabarray.maxcomp" || key == "amrex.use_gpu_aware_mpi";
}

/// The others that this process has given.
std::set<std::string>& lasting_keys() {
  static std::set<std::string> keys;
  return keys;
}

}  // namespace

AmrexRuntime::AmrexRuntime(Values parameters, int gpu_ordinal)
    : parameters_(std::move(parameters)), gpu_ordinal_(gpu_ordinal) {
  static const std::tuple<amrex::IntVect, amrex::IntVect, int> defaults = restorable_values();
  restorable_values() = defaults;
  for (const auto& [key, value] : parameters_) {
    if (!is_restorable(key)) lasting_keys().insert(key);
  }
  initialize_amrex(parameters_, gpu_ordinal);
}

AmrexRuntime::~AmrexRuntime() {
  // Finalizing is collective, so a rank that fails alone must go on to end the job.
  const bool fails_alone =
      std::uncaught_exceptions() > 0 && !has_trouble_ && amrex::ParallelDescriptor::NProcs() > 1;
  if (!fails_alone) amrex::Finalize();
  if (amrex_on_gpu) use_gpu(gpu_ordinal_);
}

std::string AmrexRuntime::trouble_at_start() const {
  if (amrex_on_gpu && amrex::Gpu::Device::deviceId() != gpu_ordinal_) {
    return "AMReX chose another GPU than Kokkos; use AMReX 25.12 or newer, or show each rank only "
           "one GPU";
  }
  for (const std::string& key : lasting_keys()) {
    if (parameters_.lookup(key) == nullptr)
      return "AMReX may keep " + key + " from an earlier case; give it a value in every case";
  }
  return "";
}

std::string AmrexRuntime::unread_parameter() const {
  for (const std::string& unread : amrex::ParmParse::getUnusedInputs()) {
    const std::string key = unread.substr(0, unread.find_first_of(" ="));
    if (parameters_.lookup(key) == nullptr) continue;
    lasting_keys().erase(key);
    return "this AMReX does not read " + key + "; check its spelling";
  }
  return "";
}

void AmrexRuntime::agree_on(const std::string& trouble) {
  has_trouble_ = !trouble.empty();
  amrex::ParallelDescriptor::ReduceBoolOr(has_trouble_);
  if (has_trouble_) throw PeerError(trouble);
}

}  // namespace halobench::bench
