#pragma once

#include <map>
#include <optional>
#include <string>

#include "shell_words.hpp"

namespace halobench::bench {

/// How one cluster wants a job with a rank for each GPU. The default asks for nothing.
struct Site {
  std::string title;
  std::optional<int> gpus_per_node;  ///< none: Slurm places the ranks
  std::optional<double> gpu_bytes;
  std::optional<std::string> qos;
  Words allocation;  ///< options for sbatch or salloc
  Words binding;     ///< options for srun
  std::map<std::string, std::string> environment;
  std::string build_notes;

  /// The Slurm options that size a job or step of `ranks` ranks.
  [[nodiscard]] Words size_options(int ranks) const;
};

/// `name` is a path, else a shipped profile with or without ".json". Throws InputError.
Site read_site(const std::string& name);

}  // namespace halobench::bench
