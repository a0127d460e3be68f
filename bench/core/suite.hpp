#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/parameter.hpp"
#include "core/ranks.hpp"
#include "core/timed.hpp"
#include "halobench/messages/transport_support.hpp"
#include "halobench/phase_observer.hpp"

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
  Origin origin;
  std::string family;  ///< variants of one family do the same job, and are compared
  std::string help;
  bool is_reproducible = true;  ///< its digest is the same on every run and machine
};

struct Verdict {
  std::string digest;
  std::string fault;  ///< empty if the output is right
  std::optional<double>
      useful_bytes{};             ///< the least that a call must read and write, over all ranks
  Json figures = Json::object();  ///< for the result record, timed or not
  std::string finding{};  ///< how the output differs from the definition, where that is no fault
  std::vector<std::string> notes{};  ///< sentences for under the table
};

std::string format_digest(std::uint64_t digest);

/// By FNV-1a, so that it is the same under every standard library.
std::string digest_of_bytes(const std::string& bytes);

/// A step of a call that is also timed alone, as `NAME_seconds`.
struct Part {
  std::string name;
  Timed* work;
};

using PhasedCall = std::function<void(const PhaseObserver&)>;

/// One variant of one case, set up. Every member is collective.
class Trial : public Timed {
 public:
  /// Makes a call on known data, or with `may_repeat` perhaps several, and checks the output.
  /// All ranks get the same verdict.
  virtual Verdict check(bool may_repeat) = 0;
  /// Whether the timed calls left the data fit for another.
  virtual bool is_data_sound() = 0;
  virtual std::vector<Part> parts() { return {}; }
  /// A call that reports its phases, if they are to be timed.
  virtual PhasedCall phased_call() { return {}; }
  /// Seconds for all timed calls, where they may be hopelessly slow.
  [[nodiscard]] virtual std::optional<double> time_limit() const { return std::nullopt; }
  /// Further figures for the record of a timed variant.
  virtual Json figures() = 0;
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

/// One case for one rank count. Only `skip_reason` and `set_up` need MPI and Kokkos.
class Workload {
 public:
  virtual ~Workload() = default;

  /// A lower bound on the device memory of all ranks together, known at once.
  [[nodiscard]] virtual double least_bytes() const = 0;
  /// Throws InputError if the case cannot be planned.
  virtual Footprint footprint(const std::vector<const Variant*>& variants, int rank) = 0;
  /// Why the variant cannot run in this job, if it cannot. The same on all ranks.
  [[nodiscard]] virtual std::optional<std::string> skip_reason(
      const Variant& variant, const TransportSupport& support) const = 0;
  virtual std::unique_ptr<Trial> set_up(const Variant& variant, const Ranks& ranks) = 0;
};

/// Why a kind that uses one device is skipped on `ranks` ranks, if it is.
std::optional<std::string> one_device_skip_reason(int ranks);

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
  std::string key;  ///< in the result record
  Unit unit{};
  std::string second_key{};  ///< of a figure to show after it
};

/// A kind of benchmark.
struct Suite {
  std::string kind;
  std::string help;
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;
  /// Collective, through `files`. Throws InputError if the parameters contradict each other.
  std::function<std::unique_ptr<Workload>(const Json& parameters, int ranks, InputFiles& files)>
      make_workload;
  std::vector<FigureColumn> columns{};
  /// Ends the message for a case that does not fit in memory.
  std::string how_to_shrink{};
  /// Figures that set the size of the work and go with the back end. Records compare only if these
  /// are equal.
  std::vector<std::string> work_figures{};
};

/// For an enum in the order of `choices`.
template <class Enum>
Enum choice_of(const std::vector<std::string>& choices, const Json& chosen) {
  return static_cast<Enum>(std::ranges::find(choices, chosen.get<std::string>()) - choices.begin());
}

/// For an enum in the order of `variants`.
template <class Enum>
Enum variant_of(const std::vector<Variant>& variants, const Variant& chosen) {
  return static_cast<Enum>(std::ranges::find(variants, chosen.name, &Variant::name) -
                           variants.begin());
}

/// Call from a static initializer. Adds the parameters that every kind has.
bool register_suite(Suite suite);

const std::list<Suite>& suites();

}  // namespace halobench::bench
