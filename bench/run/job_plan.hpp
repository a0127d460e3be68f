#pragma once

#include <memory>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "config/config.hpp"
#include "halobench/input_error.hpp"

namespace halobench::bench {

/// The cases that a command line asks for, read and validated. Every member is collective.
class JobPlan {
 public:
  /// Throws InputError.
  JobPlan(const RunOptions& options, const Ranks& world);

  [[nodiscard]] const std::string& config_name() const { return config_name_; }
  [[nodiscard]] const Json& config() const { return config_; }
  /// For every rank count.
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }

  /// The case's own rank count, or else this job's.
  [[nodiscard]] int ranks_for(const Case& one) const { return one.ranks().value_or(ranks_); }

  /// Calls `use` on the case's workload. An InputError from it comes back naming the case.
  template <class Use>
  void with_workload(const Case& one, Use use) {
    try {
      use(*one.suite->make_workload(one.parameters, ranks_for(one), files_));
    } catch (const InputError& error) {
      throw error.within(one.origin);
    }
  }

 private:
  InputFiles files_;
  int ranks_;
  std::string config_name_;
  Json config_;
  std::vector<Case> cases_;
};

}  // namespace halobench::bench
