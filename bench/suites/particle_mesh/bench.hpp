#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/ranks.hpp"
#include "halobench/deposit/mesh_options.hpp"
#include "halobench/grid/field_shape.hpp"

namespace halobench::bench {

/// A case of the particle_mesh kind. The domain is periodic, and its cells have size 1.
struct MeshProblem {
  std::int64_t particles = 0;
  std::int64_t bad_particles = 0;
  bool is_clustered = false;
  int shape_order = 1;
};

/// What a call gave, over all ranks.
struct MeshOutcome {
  std::uint64_t digest = 0;
  std::string fault;  ///< empty if the output is right
  std::int64_t rejected = 0;
  double mass_error = 0;  ///< relative
};

/// A case's particles, field and reference, which all its variants share. Kokkos must be
/// initialized. Every member is collective.
class MeshBench {
 public:
  MeshBench(const MeshProblem& problem, const FieldShape& shape, const Ranks& ranks);
  ~MeshBench();
  MeshBench(const MeshBench&) = delete;
  MeshBench& operator=(const MeshBench&) = delete;

  void use(MeshMethod method);
  /// Complete when it returns.
  void run();

  /// Of the last `run`.
  [[nodiscard]] MeshOutcome inspect() const;
  /// On the fullest rank.
  [[nodiscard]] std::int64_t workspace_bytes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halobench::bench
