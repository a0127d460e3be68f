// A kind whose variants wrap the real fill or sum and then misbehave, to show that the harness
// notices.
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "core/peer_error.hpp"
#include "halobench/platform/spaces.hpp"
#include "suites/halo/own_exchange.hpp"
#include "suites/halo/trial.hpp"

namespace halobench::bench {
namespace {

class Saboteur final : public Exchange {
 public:
  Saboteur(std::unique_ptr<Exchange> honest, std::string fault, bool is_last_rank)
      : honest_(std::move(honest)), fault_(std::move(fault)), is_last_rank_(is_last_rank) {}

  std::vector<StoredBox> boxes() override { return honest_->boxes(); }
  void fence() override { honest_->fence(); }

  void call() override {
    if (is_last_rank_ && fault_.starts_with("throws"))
      throw std::runtime_error("the device fell off");
    if (fault_.starts_with("killed")) std::raise(SIGKILL);
    if (fault_ == "tired_peer" && ++calls_ > 10'000) throw std::runtime_error("out of streams");
    if (is_last_rank_ && fault_ == "misuses_mpi")
      MPI_Send(nullptr, 0, MPI_INT, 99, 0, MPI_COMM_WORLD);
    // Until the test removes this file.
    while (fault_ == "hangs" && std::filesystem::exists("hang")) {
      std::ofstream("hanging-" + std::to_string(getpid())).close();
      sleep(1);
    }
    honest_->call();
    if (!is_last_rank_) return;
    if (fault_ == "wrong_ghost" || fault_ == "wrong_peer") overwrite({0, 0, 0}, 0.5);
    if (fault_ == "wrong_interior") overwrite({5, 5, 5}, 0.5);
    if (fault_ == "zeroes_later" && ++calls_ > 1) overwrite({5, 5, 5}, 0);
  }

 private:
  void overwrite(const Index3& from_corner, double value) {
    const auto [array, storage] = boxes().back();
    double* const at = array + storage.offset_of(storage.points.lo + from_corner);
    Kokkos::deep_copy(Kokkos::View<double, MemorySpace>(at), value);
  }

  std::unique_ptr<Exchange> honest_;
  std::string fault_;
  bool is_last_rank_;
  int calls_ = 0;
};

class FaultyWorkload final : public Workload {
 public:
  [[nodiscard]] double least_bytes() const override { return 0; }
  Footprint footprint(const std::vector<const Variant*>& /*variants*/, int /*rank*/) override {
    return {};
  }
  [[nodiscard]] std::optional<std::string> skip_reason(
      const Variant& /*variant*/, const TransportSupport& /*support*/) const override {
    return std::nullopt;
  }

  std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& ranks) override {
    if (variant.name == "absent_peer")
      throw PeerError(ranks.rank() == ranks.size() - 1 ? "it chose another GPU" : "");
    const Index3 n_cell{16, 16, 16};
    const bool forgets_sync = variant.name == "forgets_sync";
    const FieldShape shape(std::make_shared<const Layout>(
                               Domain{n_cell}, split_domain(n_cell, {8, 8, 8}), ranks.size()),
                           ranks.rank(), {{1, 1, 1}, 1, {forgets_sync, false, false}});
    const HaloMethod sum =
        variant.name == "reorders" ? HaloMethod::sum_atomic : HaloMethod::sum_gather;
    const HaloOptions done{forgets_sync ? HaloMethod::fill : sum};
    const HaloOptions claimed{forgets_sync ? HaloMethod::fill_sync : HaloMethod::sum_gather};
    auto exchange =
        std::make_unique<Saboteur>(make_own_exchange(shape, done, false, ranks).exchange,
                                   variant.name, ranks.rank() == ranks.size() - 1);
    return std::make_unique<HaloTrial>(std::move(exchange), shape, claimed, ranks);
  }
};

Suite faulty_suite() {
  Suite suite{"faulty", "", {}, {}, [](const Json&, int, InputFiles&) {
                return std::make_unique<FaultyWorkload>();
              }};
  for (const char* name : {"honest", "wrong_ghost", "wrong_interior", "forgets_sync", "reorders",
                           "zeroes_later", "throws", "killed", "hangs", "misuses_mpi"}) {
    suite.variants.push_back({name, Origin::ours, "", ""});
  }
  for (const char* name : {"wrong_peer", "absent_peer", "throws_peer", "tired_peer", "killed_peer"})
    suite.variants.push_back({name, Origin::peer, "", ""});
  return suite;
}

const bool is_registered = register_suite(faulty_suite());

}  // namespace
}  // namespace halobench::bench
