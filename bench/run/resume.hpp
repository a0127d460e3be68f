#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "run/job_plan.hpp"

namespace halobench::bench {

/// Throws InputError, naming `path`, if `result` is of another config or build than `plan`.
void require_same_job(const Result& result, const std::filesystem::path& path, const JobPlan& plan);

/// The result at `path`, if there is a file. Throws InputError unless it is of this very run.
std::optional<Result> read_earlier_result(const std::filesystem::path& path, const JobPlan& plan,
                                          int ranks);

/// The numbers of the cases that are saved, with no failure.
std::set<int> finished_cases(const Result& result);

/// Moves the finished cases of `earlier` into a new result, with the context that they ran in.
/// Throws InputError if that was another device.
void carry_over(Result earlier, Result& result);

}  // namespace halobench::bench
