#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/options.hpp"

namespace halobench::bench {

struct Command {
  Words words;
  std::map<std::string, std::string> environment{};  ///< added to this process's

  /// The command as a line of shell, with its words quoted.
  [[nodiscard]] std::string line() const;
};

bool is_on_path(const std::string& program);

/// What a line of shell prints on stdout, whether or not it fails.
std::string output_of(const char* shell_command);

/// Runs commands so that none of their processes outlives them. While it exists, SIGINT, SIGTERM
/// and SIGHUP stop the current command instead of this process. There may be one, on one thread.
class Supervisor {
 public:
  Supervisor();
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Appends the command's output to `log`. Returns why it failed, if it did.
  std::optional<std::string> run(const Command& command, const std::filesystem::path& log,
                                 std::chrono::seconds limit);

  [[nodiscard]] bool was_interrupted();

 private:
  [[nodiscard]] pid_t start(const Command& command, const std::filesystem::path& log) const;
  /// The child's wait status; none if time runs out or an interruption comes first.
  std::optional<int> wait(pid_t child, std::chrono::seconds limit);
  /// Returns whether the signal was an interruption.
  bool take_signal(std::chrono::nanoseconds patience);

  sigset_t handled_{};
  sigset_t earlier_mask_{};
  bool was_interrupted_ = false;
};

}  // namespace halobench::bench
