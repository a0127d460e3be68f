#pragma once

#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "core/options.hpp"
#include "halobench/input_error.hpp"
#include "results/result.hpp"

namespace halobench::bench {

/// The cases that a command line asks for, read and validated, each for one rank count.
class JobPlan {
 public:
  /// Cases for any rank count are planned for each of `rank_counts`; if that is empty, for those
  /// that other cases name, or else for one rank. Collective. Throws InputError.
  JobPlan(const RunOptions& options, const Ranks& world, std::set<int> rank_counts);

  [[nodiscard]] const std::string& config_name() const { return config_name_; }
  [[nodiscard]] const Json& config() const { return config_; }
  [[nodiscard]] bool is_timed() const {
    return !options_.check && !options_.once && !config_.value("check_only", false);
  }
  [[nodiscard]] const std::set<int>& rank_counts() const { return rank_counts_; }
  /// Equal where the config, the files that it names, and the options that choose work are.
  [[nodiscard]] const std::string& id() const { return id_; }

  /// The config, and the files that it names.
  [[nodiscard]] const Words& input_paths() const { return input_paths_; }

  /// With those that name another rank count.
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  /// Throws InputError if there are none.
  [[nodiscard]] std::vector<Case> cases_for(int ranks) const;

  /// A result with no records, and with the context that is known before a launch.
  [[nodiscard]] Result start_result(int ranks) const;

  /// Calls `use` on the case's workload. An InputError from it comes back naming the case.
  /// Collective.
  template <class Use>
  void with_workload(const Case& one, const Use& use) {
    try {
      Workload workload = one.workload(files_.reader());
      workload.is_once = options_.once;
      use(workload);
    } catch (const InputError& error) {
      throw error.within(one.origin);
    }
  }

 private:
  const RunOptions& options_;
  bool is_root_;
  InputFiles files_;
  std::set<int> rank_counts_;
  std::string config_name_;
  Json config_;
  std::vector<Case> cases_;
  Words input_paths_;
  std::string id_;
};

}  // namespace halobench::bench
