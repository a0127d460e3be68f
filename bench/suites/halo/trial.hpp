#pragma once

#include <memory>

#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"
#include "suites/halo/oracle.hpp"
#include "suites/suite.hpp"

namespace halobench::bench {

/// Checks and times any fill or sum.
class HaloTrial final : public Trial {
 public:
  /// With `keeps_owner_rule`, a fill must also take a shared node from its owner.
  HaloTrial(std::unique_ptr<Exchange> exchange, const FieldShape& shape, const HaloOptions& options,
            const Ranks& ranks, bool keeps_owner_rule, Json figures);

  Verdict check() override;
  std::int64_t reset() override;
  void call() override { exchange_->call(); }
  void fence() override { exchange_->fence(); }
  bool is_data_sound() override { return !ranks_.any(!oracle_.is_finite_and_non_zero()); }
  Json figures() override { return figures_; }

 private:
  Verdict check_on(Input input);

  std::unique_ptr<Exchange> exchange_;
  Oracle oracle_;
  HaloOptions options_;
  const Ranks& ranks_;
  bool is_nodal_;
  bool keeps_owner_rule_;
  Json figures_;
  double most_copies_ = 1;
};

}  // namespace halobench::bench
