#include "suites/halo/trial.hpp"

#include <fmt/format.h>

#include <cmath>

namespace halobench::bench {

HaloTrial::HaloTrial(std::unique_ptr<Exchange> exchange, const FieldShape& shape,
                     const HaloOptions& options, const Ranks& ranks, HaloTrialOptions trial)
    : exchange_(std::move(exchange)),
      oracle_(shape, exchange_->boxes()),
      options_(options),
      ranks_(ranks),
      is_nodal_(shape.options().nodal != Flags3{}),
      trial_(std::move(trial)) {}

Verdict HaloTrial::check(bool may_repeat) {
  const bool is_fill = !is_sum(options_.method);
  Verdict verdict = check_on(is_fill ? Input::by_position : Input::by_copy);
  if (!may_repeat || !verdict.fault.empty()) return verdict;
  // The digest's input cannot tell the copies of a shared node apart, nor the order of a sum.
  if (is_fill && is_nodal_ && trial_.keeps_owner_rule) {
    verdict.fault = check_on(Input::by_copy).fault;
  } else if (options_.method == HaloMethod::sum_gather) {
    verdict.fault = check_on(Input::inexact).fault;
  }
  return verdict;
}

Verdict HaloTrial::check_on(Input input) {
  oracle_.load(input);
  call();
  fence();
  const Findings findings = oracle_.check(input, options_);
  most_copies_ = ranks_.max(findings.most_copies);
  const std::uint64_t wrong_values = ranks_.sum(findings.wrong_values);
  const std::string example = ranks_.first(findings.example);
  return {format_digest(ranks_.sum(findings.digest)),
          wrong_values == 0 ? "" : fmt::format("wrong values: {}; {}", wrong_values, example),
          ranks_.sum(findings.useful_bytes), trial_.description};
}

PhasedCall HaloTrial::phased_call() {
  if (!trial_.times_phases) return {};
  return [this](const PhaseObserver& observer) { exchange_->call_in_phases(observer); };
}

std::int64_t HaloTrial::reset() {
  oracle_.load(Input::positive);
  // Values grow by a factor only where one sum's targets are another's sources.
  const bool compounds = most_copies_ > 1 && (is_nodal_ || options_.dst_nghost != Index3{});
  constexpr double spare_exponent = 1000;
  return compounds ? static_cast<std::int64_t>(spare_exponent / std::log2(most_copies_))
                   : unlimited;
}

}  // namespace halobench::bench
