#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/options.hpp"

namespace halobench::bench {

/// The limits of a partition, quality of service or PBS queue, for jobs of some sizes.
struct Queue {
  std::string name;
  int min_nodes;
  int max_nodes;
  int min_minutes;
  int max_minutes;

  [[nodiscard]] bool takes(int nodes) const { return nodes >= min_nodes && nodes <= max_nodes; }
};

/// How one cluster wants a job with a rank for each GPU. The default asks for nothing.
struct Site {
  std::string title;
  bool uses_pbs = false;             ///< else Slurm
  std::optional<int> gpus_per_node;  ///< none: as many as Slurm gives the job
  std::optional<double> gpu_bytes;
  std::optional<std::string> qos;
  std::vector<Queue> queues;
  Words allocation;  ///< options of the batch job
  Words binding;     ///< options of the launcher
  Words wrapper;     ///< the command that each rank's program is given to
  std::map<std::string, std::string> environment;
  std::string build_notes;

  /// The fewest nodes that the ranks need. It is exact if the site gives `gpus_per_node`.
  [[nodiscard]] int nodes_for(int ranks) const {
    return (ranks - 1) / gpus_per_node.value_or(ranks) + 1;
  }
};

/// `name` is a path, else a shipped profile with or without ".json". Throws InputError.
Site read_site(const std::string& name);

}  // namespace halobench::bench
