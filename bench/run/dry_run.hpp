#pragma once

#include <string>

#include "command_line.hpp"
#include "run/ranks.hpp"

namespace halobench::bench {

/// Markdown on what each case would take, whatever rank count it is meant for. Starts no Kokkos
/// and allocates no field. Collective. Throws InputError.
std::string describe_dry_run(const RunOptions& options, const Ranks& world);

}  // namespace halobench::bench
