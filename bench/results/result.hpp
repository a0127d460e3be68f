#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/suite.hpp"
#include "core/table_style.hpp"
#include "core/target.hpp"
#include "results/profile.hpp"

// What a result file holds. docs/result-files.md describes each member, under its key in the file.
namespace halobench::bench {

/// Seconds per call.
struct Times {
  double median = 0;
  double spread = 0;
  double mean = 0;
  double min = 0;
  double lower_quartile = 0;
  double upper_quartile = 0;
  double max = 0;
  std::int64_t sample_count = 0;
  std::vector<double> samples{};  ///< some of them, evenly spaced in time
};

/// How many times as fast a variant is as another, with a 95% interval.
struct SpeedUp {
  std::string over;
  double ratio = 0;
  double low = 0;
  double high = 0;
};

/// What only a timed variant has.
struct Measurement {
  Times per_call;
  double total_seconds = 0;
  bool is_noisy = false;
  bool was_busy = false;  ///< other work kept the timed threads waiting
  bool was_cut_short = false;
  std::optional<double> useful_bytes{};
  std::optional<double> bytes_per_second{};
  std::optional<double> share_of_copy{};
  std::optional<double> copy_seconds{};  ///< of a copy of the useful bytes
};

struct CaseId {
  std::string kind;
  std::string case_name;
  Json parameters;  ///< by name, in canonical form
  int case_number = 0;
  int ranks = 0;
  std::optional<int> series{};
};

/// A case that is meant for another rank count.
struct CaseNotRun : CaseId {
  std::string command;
};

enum class Status : std::uint8_t { ok, skipped, failed };

const char* to_string(Status status);

/// One variant of one case.
struct Record : CaseId {
  std::string variant{};
  std::optional<Origin> origin{};  ///< none for a published figure
  std::string family{};
  std::string job{};               ///< set where it does more than the rest of its family
  Json settings = Json::object();  ///< as they acted on this variant; null for one that it ignores
  Status status = Status::ok;
  std::string reason{};
  bool is_unfinished = false;
  std::string digest{};
  std::string expected_digest{};
  std::vector<Target> targets{};
  std::string peer{};
  std::string finding{};
  std::vector<std::string> notes{};
  std::optional<std::int64_t> calls{};
  std::optional<Measurement> timed{};
  std::optional<SpeedUp> speed_up{};
  std::optional<SpeedUp> speed_up_over_peer{};
  std::string printed{};  ///< a published total, as it was printed
  std::optional<Profile> profile{};
  Values figures{};  ///< the kind's own, and the times of phases

  [[nodiscard]] bool is_peer() const { return origin == Origin::peer; }
  [[nodiscard]] bool is_wrong_peer() const { return is_peer() && !finding.empty(); }
  [[nodiscard]] bool is_published() const { return !printed.empty(); }
  /// Seconds per call; zero unless it was timed.
  [[nodiscard]] double median() const { return timed ? timed->per_call.median : 0; }
};

/// Where one rank ran.
struct RankPlace {
  struct Gpu {
    std::string name;
    std::string bus_id;
  };

  std::string host;
  std::string cores;  ///< such as "0-3,8"
  int threads = 0;
  std::optional<Gpu> gpu{};
  std::string visible_gpus{};
};

inline constexpr const char* crowded_warning = "ranks or threads share cores";
inline constexpr const char* busy_warning = "the machine was busy with other work";

/// What a run learns once MPI and Kokkos have started.
struct Machine {
  struct ManagedMemory {
    bool is_built = false;
    std::map<std::string, std::string> settings{};
  };

  std::string date{};
  std::string kokkos{};
  std::string backend{};
  std::string mpi{};
  std::string gpu_aware_mpi{};
  bool mpi_takes_device_pointers = false;
  std::optional<ManagedMemory> managed_memory{};
  bool allocates_asynchronously = false;
  std::string device{};
  int gpus = 0;
  int threads = 0;
  std::vector<RankPlace> placement{};
  std::map<std::string, std::string> environment{};
  std::vector<std::string> warnings{};
  std::optional<double> copy_bytes_per_second{};
  std::optional<double> empty_launch_seconds{};
};

/// A config as it was written, and what tables need of it.
struct StoredConfig {
  StoredConfig() = default;
  /// Throws InputError.
  explicit StoredConfig(Json written);

  [[nodiscard]] bool empty() const { return document.is_null(); }

  Json document;
  std::string title;
  std::string targets_for;
  TableStyle style;
};

struct Context {
  std::string version{};
  std::string commit{};
  std::string compiler{};
  std::string build_type{};
  std::string peer{};  ///< the name and version of the peer that the build has
  std::string build_id{};
  std::string job_id{};
  int ranks = 0;
  std::string command{};
  bool is_check_only = false;
  std::vector<std::string> overrides{};
  std::vector<std::string> axes{};
  StoredConfig config{};
  std::optional<Machine> machine{};  ///< none for published figures, or a step that never started
  std::string published{};           ///< the credit, if these are other people's figures
  bool is_same_work = false;         ///< whether their calls do what ours do

  [[nodiscard]] bool is_published() const { return !published.empty(); }
};

/// What tables and comparisons need to know of a kind. It is stored, so that any build can read the
/// results of a kind that it lacks.
struct KindInfo {
  std::vector<FigureColumn> columns{};
  Json defaults = Json::object();
  std::vector<std::string> sampling_parameters{};  ///< they leave the work of a call as it is
  std::vector<std::string> work_figures{};
  std::vector<std::string> reproducible_variants{};
  /// For each parameter that names a file, the figure that is a digest of what the file means.
  std::map<std::string, std::string> file_digests{};
};

/// An earlier run, whose finished cases a resumed one kept.
struct Attempt {
  std::vector<int> finished_cases;
  Context context;  ///< without its config
};

struct Result {
  bool is_complete = true;
  Context context{};
  std::map<std::string, KindInfo> kinds{};  ///< has every kind that a record has
  std::vector<CaseNotRun> not_run{};
  std::vector<Attempt> resumed_from{};
  std::string step_failure{};
  std::vector<Record> records{};
};

/// What `record` is compared with: the first timed variant of its case that does the same job, and
/// that is, or is not, a peer. Null if that is none or the record itself.
const Record* find_baseline(std::span<const Record> of_case, const Record& record,
                            bool among_peers);

inline const std::optional<SpeedUp>& stored_speed_up(const Record& record, const Record& baseline) {
  return baseline.is_peer() ? record.speed_up_over_peer : record.speed_up;
}

/// Whether it has records, and every one was skipped.
bool has_only_skips(const Result& result);

/// Whether a variant or its step failed, or every variant was skipped.
bool has_failed(const Result& result);

/// Such as "halo/small/fill", as --only sees it.
inline std::string id_of(const Record& record) {
  return record.kind + '/' + record.case_name + '/' + record.variant;
}

}  // namespace halobench::bench
