#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halobench/grid/box.hpp"

// The files in which AMReX and its codes list boxes. The readers throw InputError.
namespace halobench::bench {

inline constexpr int max_levels = 32;

/// The boxes of one level, as cells.
struct BoxList {
  std::vector<Box> boxes;
  int dimensions = 0;  ///< 0 if there are no boxes
  Flags3 nodal{};
  std::optional<Box> domain{};       ///< where it is stated
  std::optional<Flags3> periodic{};  ///< likewise
};

struct BoxFile {
  enum class Form : std::uint8_t {
    list,          ///< a BoxArray; or a count and boxes, perhaps after their domain
    field_header,  ///< a MultiFab's *_H
    fixed_grids,   ///< the number of levels, then a count and boxes for each
    checkpoint_header,
  };

  Form form = Form::list;
  std::vector<BoxList> levels{};
  // Of a field.
  int ncomp = 1;
  Index3 nghost{};
};

/// Whether `text` starts as one of those forms does.
bool is_box_file(const std::string& text);
BoxFile parse_box_file(const std::string& text);

/// The least box that holds `boxes`, of which there must be some.
Box bounding_box(const std::vector<Box>& boxes);
/// Whether they leave no gap in it, given that they are disjoint.
bool fills_bounding_box(const std::vector<Box>& boxes);

/// A stored DistributionMapping, after the number of ranks that it is for.
struct RankMap {
  int ranks = 0;
  std::vector<int> rank_of_box;
};

RankMap parse_rank_map(const std::string& text);

}  // namespace halobench::bench
