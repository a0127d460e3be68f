#pragma once

#include <memory>

#include "core/suite.hpp"
#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"
#include "suites/halo/oracle.hpp"

namespace halobench::bench {

struct HaloTrialOptions {
  /// Whether a fill must also take a shared node from its owner.
  bool keeps_owner_rule = true;
  bool times_phases = false;
  std::optional<double> time_limit{};
  Json description = Json::object();  ///< for the record, timed or not
  Json figures = Json::object();      ///< for a timed one
};

/// Checks and times any fill or sum.
class HaloTrial final : public Trial {
 public:
  HaloTrial(std::unique_ptr<Exchange> exchange, const FieldShape& shape, const HaloOptions& options,
            const Ranks& ranks, HaloTrialOptions trial = {});

  Verdict check(bool may_repeat) override;
  std::int64_t reset() override;
  void call() override { exchange_->call(); }
  void fence() override { exchange_->fence(); }
  bool is_data_sound() override { return !ranks_.any(!oracle_.is_finite_and_non_zero()); }
  PhasedCall phased_call() override;
  [[nodiscard]] std::optional<double> time_limit() const override { return trial_.time_limit; }
  Json figures() override { return trial_.figures; }

 private:
  Verdict check_on(Input input);

  std::unique_ptr<Exchange> exchange_;
  Oracle oracle_;
  HaloOptions options_;
  const Ranks& ranks_;
  bool is_nodal_;
  HaloTrialOptions trial_;
  double most_copies_ = 1;
};

}  // namespace halobench::bench
