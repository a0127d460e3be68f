#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "core/options.hpp"
#include "launch/site.hpp"

namespace halobench::bench {

/// Builds a sweep's commands and job script for one batch system. Its site and options must outlive
/// it.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  [[nodiscard]] virtual bool is_in_job() const = 0;
  /// The launcher and its options for a step.
  [[nodiscard]] virtual Words step(int ranks) const = 0;
  /// The lines that open the script of a job whose steps could take `seconds`. Throws InputError.
  [[nodiscard]] virtual std::string script_header(int ranks, std::int64_t seconds) const = 0;
  /// The program that takes that script.
  [[nodiscard]] virtual std::string submitter() const = 0;
};

std::unique_ptr<Scheduler> make_slurm(const Site& site, const SweepOptions& options);
/// PBS Pro, with the mpiexec of HPE's PALS. Throws InputError.
std::unique_ptr<Scheduler> make_pbs(const Site& site, const SweepOptions& options);

inline constexpr std::int64_t unlimited_seconds = std::numeric_limits<std::int64_t>::max();

/// A time limit in any of Slurm's forms. Throws InputError.
std::int64_t parse_job_seconds(const std::string& time);

/// The time that the user gave, or else the one nearest to `wanted` that the site's `queues` allow.
/// Throws InputError if one of them cannot take the user's time or the nodes.
std::int64_t job_seconds(const Site& site, const Words& queues, int ranks,
                         const std::optional<std::string>& given, std::int64_t wanted);

}  // namespace halobench::bench
