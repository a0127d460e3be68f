// Halo variants that wrap the real fill or sum and then misbehave, to show that the harness
// notices.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <halobench/harness.hpp>
#include <stdexcept>

namespace halobench::bench {
namespace {

struct FaultyCall {
  void operator()() {
    if (is_last_rank && fault.starts_with("throws"))
      throw std::runtime_error("the device fell off");
    if (fault.starts_with("killed")) std::raise(SIGKILL);
    if (fault == "tired_peer" && ++*calls > 1000) throw std::runtime_error("out of streams");
    if (is_last_rank && fault == "misuses_mpi")
      MPI_Send(nullptr, 0, MPI_INT, 99, 0, MPI_COMM_WORLD);
    // Until the test removes this file.
    while (fault == "hangs" && std::filesystem::exists("hang")) {
      std::ofstream("hanging-" + std::to_string(getpid())).close();
      sleep(1);
    }
    honest.call();
    if (!is_last_rank) return;
    if (fault == "wrong_ghost" || fault == "wrong_peer") overwrite({0, 0, 0}, 0.5);
    if (fault == "wrong_interior") overwrite({5, 5, 5}, 0.5);
    if (fault == "zeroes_later" && ++*calls > 2) overwrite({5, 5, 5}, 0);
  }

  void overwrite(const Index3& from_corner, double value) const {
    const auto [array, storage] = honest.boxes.back();
    const std::int64_t at = storage.offset_of(storage.points.lo + from_corner);
    Kokkos::deep_copy(Kokkos::View<double, MemorySpace>(array + at), value);
  }

  Exchange honest;
  std::string fault;
  bool is_last_rank;
  std::shared_ptr<int> calls = std::make_shared<int>(0);
};

/// It is checked as `claimed`, and runs `done`.
void add(const std::string& name, HaloMethod claimed = HaloMethod::sum_gather,
         HaloMethod done = HaloMethod::sum_gather) {
  const auto set_up = [name, done](HaloSetup setup) -> Exchange {
    const bool is_last_rank = setup.ranks.rank() == setup.ranks.size() - 1;
    if (name == "absent_peer") throw PeerError(is_last_rank ? "it chose another GPU" : "");
    if (name.starts_with("logs_")) std::ofstream("set-ups", std::ios::app) << name.back();
    setup.options.method = done;
    const Exchange honest = make_library_exchange(setup);
    return {honest.boxes, FaultyCall{honest, name, is_last_rank}};
  };
  add_halo_variant(
      {name, "", claimed, set_up, {}, name.ends_with("_peer") ? Origin::peer : Origin::ours});
}

/// Each rank checks alone, and only the last finds the fault.
Trial set_up_lone_fault(Workload& /*workload*/, const Variant& variant, const Ranks& ranks) {
  const auto check = [&, checks = 0U]() mutable {
    const bool is_last_rank = ranks.rank() == ranks.size() - 1;
    const bool is_wrong = variant.name == "wrong" || (variant.name == "wrong_later" && checks > 1);
    ++checks;
    Verdict verdict{variant.name == "varies" ? checks : 1,
                    is_last_rank && is_wrong ? "it is off" : ""};
    if (variant.name == "misnames") verdict.figures.set("status", "fine");
    return verdict;
  };
  return {.work = {[] {}}, .check = check, .repeats = 2};
}

const bool is_registered = [] {
  for (const char* name : {"honest", "wrong_ghost", "wrong_interior", "zeroes_later", "throws",
                           "killed", "hangs", "misuses_mpi", "wrong_peer", "absent_peer",
                           "throws_peer", "tired_peer", "killed_peer", "logs_a", "logs_b"})
    add(name);
  add("forgets_sync", HaloMethod::fill_sync, HaloMethod::fill);
  add("reorders", HaloMethod::sum_gather, HaloMethod::sum_atomic);
  return register_suite(
      {.kind = "lone_fault",
       .help = "",
       .parameters = {},
       .variants =
           {{"right", ""}, {"wrong", ""}, {"wrong_later", ""}, {"varies", ""}, {"misnames", ""}},
       .set_up = set_up_lone_fault,
       .least_bytes = [](Workload& /*workload*/) { return 0; }});
}();

}  // namespace
}  // namespace halobench::bench
