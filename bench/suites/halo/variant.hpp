#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/suite.hpp"
#include "halobench/grid/field.hpp"
#include "halobench/halo/options.hpp"
#include "suites/halo/exchange.hpp"

// A variant of the kind `halo`. The kind loads the input, checks the output and times the calls.
namespace halobench::bench {

struct HaloSetup {
  const Workload& workload;
  FieldShape shape;     ///< this rank's share of the field
  HaloOptions options;  ///< the variant's method, and what the case asks for
  const Ranks& ranks;
  /// All fields of the case, with their widths. `shape` and `options` describe the first.
  std::vector<HaloField> fields{};
};

struct HaloVariant {
  std::string name;
  std::string help;
  /// The definition that the output must meet. `sum_gather` also fixes the order of the additions,
  /// and `sum_atomic` allows any.
  HaloMethod method;
  /// Collective.
  std::function<Exchange(const HaloSetup&)> set_up;
  /// Why it cannot run the case in this job, if it cannot. The same on all ranks.
  std::function<SkipReason(const Workload&, const HaloOptions&, const TransportSupport&)>
      skip_reason{};
  Origin origin = Origin::ours;
  /// Whether it takes groups, single precision, `active_nghost`, 1D, 2D, and boxes outside a domain
  /// that starts at 0. If not, it is skipped for those.
  bool takes_any_case = false;
};

/// Call from a static initializer. Throws std::logic_error if the name is taken.
bool add_halo_variant(HaloVariant variant);

template <FieldValue T>
std::vector<BasicStoredBox<T>> boxes_of(const BasicField<T>& field) {
  std::vector<BasicStoredBox<T>> stored;
  for (const int box : field.shape().local_boxes()) {
    stored.push_back({field.view(box).data, field.shape().storage(box)});
    stored.back().storage.offset = 0;
  }
  return stored;
}

/// The library's own fill or sum, on new fields. Collective.
Exchange make_library_exchange(const HaloSetup& setup);

}  // namespace halobench::bench
