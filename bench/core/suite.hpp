#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "core/parameter.hpp"
#include "core/ranks.hpp"
#include "core/trial.hpp"
#include "halobench/messages/transport_support.hpp"

// How a kind of benchmark is declared. docs/own-benchmarks.md is the guide.
namespace halobench::bench {

inline constexpr int max_ranks = 1 << 20;

enum class Origin : std::uint8_t {
  published,  ///< our implementation of a published method
  ours,
  peer,  ///< another library; runs only when named, and its errors do not fail the run
};

inline constexpr std::array origin_names{"published", "ours", "peer"};

struct Variant {
  std::string name;
  std::string help;
  Origin origin = Origin::ours;
  bool is_reproducible = true;  ///< its digest is the same on every run and machine
  /// Variants of one family do the same job, and are compared. Without one, it is the kind's name.
  std::string family{};
  /// Set it where a variant does more than its family. Only those of one job are then compared.
  std::string job{};
  bool is_optional = false;  ///< if so, it runs only where it is named
  int number = 0;            ///< its place among the suite's variants, which registering sets

  /// For an enum in the order of the suite's variants.
  template <class Enum>
  [[nodiscard]] Enum as() const {
    return static_cast<Enum>(number);
  }
};

using Variants = std::vector<const Variant*>;

/// The text of a file. Throws InputError, naming the file.
using FileReader = std::function<const std::string&(const std::string& path)>;

/// One case on one rank count: the values of its parameters, and what its variants share.
class Workload : public Values {
 public:
  int ranks = 1;
  bool is_once = false;  ///< under --once, where a check must make exactly one call
  /// The text of the file that a path parameter names. Collective.
  FileReader read_file;

  /// For an enum in the order of the parameter's choices.
  template <class Enum>
  [[nodiscard]] Enum chosen(const Parameter& parameter) const {
    const auto& choices = parameter.choices;
    return static_cast<Enum>(std::ranges::find(choices, get<std::string>(parameter.name)) -
                             choices.begin());
  }

  /// The case's one `T`, such as its inputs and reference. The first call makes it from
  /// `arguments`. It outlives the trials.
  template <class T, class... Arguments>
  T& shared(Arguments&&... arguments) {
    std::shared_ptr<void>& held = shared_[typeid(T)];
    if (!held) held = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    return *static_cast<T*>(held.get());
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> shared_;
};

/// What a case takes on one rank, for its most demanding variant.
struct Footprint {
  std::int64_t device_bytes = 0;
  std::int64_t host_bytes = 0;
  std::int64_t staging_bytes = 0;  ///< on the host, if the device is a GPU
  std::int64_t boxes = 0;
  std::int64_t values = 0;
  std::int64_t peers = 0;
  std::int64_t message_bytes = 0;
};

enum class Unit : std::uint8_t {
  count,
  seconds,
  bytes,
  scientific,
  ratio,
  text,
  nanoseconds_each,  ///< the time of a call, over this count
};

/// A column of a kind's own, after those that every kind has.
struct FigureColumn {
  std::string header;
  std::string key;  ///< the name of a figure
  Unit unit{};
  std::string second_key{};  ///< of a figure to show after it
};

using SkipReason = std::optional<std::string>;

/// A kind of benchmark.
struct Suite {
  std::string kind;
  std::string help;
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;
  /// It is called again for each round of timing, and only the first trial is checked. Collective.
  std::function<Trial(Workload&, const Variant&, const Ranks&)> set_up;
  /// A lower bound on the device memory of all ranks together. It is called for every case before
  /// Kokkos starts, so it must be quick. It throws InputError if parameters contradict each other.
  std::function<double(Workload&)> least_bytes;
  /// One rank's needs; without it, an equal share of `least_bytes`. It must not use Kokkos, and
  /// throws InputError if the case cannot be planned.
  std::function<Footprint(Workload&, const Variants&, int rank)> footprint{};
  /// Why a variant cannot run in this job, if it cannot. The same on all ranks.
  std::function<SkipReason(Workload&, const Variant&, const TransportSupport&)> skip_reason{};
  bool is_for_one_rank = false;  ///< if so, it is skipped on several
  std::vector<FigureColumn> columns{};
  /// Ends the message for a case that does not fit in memory.
  std::string how_to_shrink = "make the case smaller";
  /// Figures that set the size of the work and go with the back end. Records compare only if these
  /// are equal.
  std::vector<std::string> work_figures{};
  /// For each path parameter, a figure that is a digest of what its file means. Records then
  /// compare by that, however the path is spelled.
  std::map<std::string, std::string> file_digests{};
  /// What a case's files say of its parameters. It gets only those that the config gives, and no
  /// defaults. Throws InputError.
  std::function<Values(const Workload&)> implied_values{};
  /// The settings that act otherwise than they are written: with the value that acts, or with none
  /// if the variant ignores them.
  std::function<Values(const Workload&, const Variant&)> settings_in_effect{};
  /// Whether a key with a dot in it is a parameter too, of the type `words`, and a setting.
  bool takes_dotted_keys = false;
};

/// Call from a static initializer. Adds the parameters that every kind has. Throws
/// std::logic_error if a name is taken.
bool register_suite(Suite suite);

}  // namespace halobench::bench
