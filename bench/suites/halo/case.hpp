#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/amrex/box_file.hpp"
#include "core/suite.hpp"
#include "halobench/halo/options.hpp"

namespace halobench::bench {

std::vector<Parameter> halo_parameters();

/// What the parameters of one `halo` case describe.
class HaloCase {
 public:
  /// Throws InputError.
  explicit HaloCase(const Workload& workload);

  [[nodiscard]] double least_bytes() const;
  /// The domain is split only here, so that a case which is far too large is refused at once.
  std::vector<HaloField> fields_for(int rank);
  /// With the widths of the first field.
  [[nodiscard]] HaloOptions options_for(HaloMethod method) const;
  /// Whether it is one field of doubles, all of whose ghosts are active, in a 3D domain from 0.
  [[nodiscard]] bool is_plain() const;
  /// It is the same for any spelling of a list of boxes.
  [[nodiscard]] std::string boxes_digest() const;

  /// Of the `ranks_file`, if there is one.
  [[nodiscard]] std::optional<std::string> ranks_digest() const;
  /// Whether that file is for these boxes and this many ranks. Call `fields_for` first.
  [[nodiscard]] bool follows_rank_map() const;

  /// The most copies that a sum adds into one point, once a sum has been checked.
  double most_copies = 1;

 private:
  struct FieldEntry {
    FieldOptions options;
    Index3 active_nghost;
    Index3 dst_nghost;
  };

  /// The parameters that start with `prefix` override the case's.
  static FieldEntry read_field(const Workload& workload, const std::string& prefix);
  void use_boxes(std::vector<Box> boxes);
  void read_boxes(const Workload& workload);
  [[nodiscard]] std::vector<Box> split() const;

  Domain domain_;
  std::vector<FieldEntry> fields_;
  HaloOptions options_;
  int ranks_;
  Index3 max_grid_size_{};
  std::optional<Index3> blocking_factor_;
  std::optional<Index3> numprocs_;
  std::optional<RankMap> rank_map_;
  std::shared_ptr<const Layout> layout_;
};

}  // namespace halobench::bench
