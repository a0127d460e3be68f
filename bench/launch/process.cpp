#include "launch/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>
#include <vector>

#include "core/process_memory.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// For a launcher to end its ranks on other nodes. Slurm allows a batch job 30 s by default.
constexpr std::chrono::seconds time_to_stop(10);

/// Orphans become this process's children, whatever group or session they made for themselves.
void kill_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    std::error_code ignored;
    for (const auto& process : fs::directory_iterator("/proc", ignored)) {
      const auto pid =
          static_cast<pid_t>(std::strtol(process.path().filename().c_str(), nullptr, 10));
      if (pid > 0 && read_number(process.path() / "status", "PPid:") == getpid()) {
        kill(pid, SIGKILL);
        waitpid(pid, nullptr, 0);
      }
    }
  }
}

std::optional<std::string> describe_failure(const std::string& program, int status) {
  if (WIFSIGNALED(status)) {
    return fmt::format("{} was ended by signal {} ({})", program, WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) == 0) return std::nullopt;
  return fmt::format("{} exited with status {}", program, WEXITSTATUS(status));
}

}  // namespace

std::string Command::line() const {
  std::string text;
  for (const auto& [name, value] : environment) text += name + '=' + shell_line({value}) + ' ';
  return text + shell_line(words);
}

bool is_on_path(const std::string& program) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((fs::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

std::string output_of(const char* shell_command) {
  std::string output;
  // NOLINTNEXTLINE(bugprone-command-processor): the callers give fixed commands
  FILE* const pipe = popen(shell_command, "r");
  if (pipe == nullptr) return output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
  pclose(pipe);
  return output;
}

Supervisor::Supervisor() {
  sigemptyset(&handled_);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&handled_, signal);
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&handled_, SIGHUP);  // nohup ignores it
  std::signal(SIGCHLD, SIG_DFL);  // if it came ignored, no status could be waited for
  sigprocmask(SIG_BLOCK, &handled_, &earlier_mask_);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Supervisor::~Supervisor() {
  static_cast<void>(was_interrupted());
  sigprocmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

std::optional<std::string> Supervisor::run(const Command& command, const fs::path& log,
                                           std::chrono::seconds limit) {
  const pid_t child = start(command, log);
  const std::optional<int> status = wait(child, limit);
  if (!status) {
    kill(child, SIGTERM);
    kill(child, SIGCONT);
    wait(child, time_to_stop);
  }
  kill_descendants();
  if (status) return describe_failure(command.words.front(), *status);
  if (was_interrupted_) return "it was cancelled by a signal to the sweep";
  return fmt::format("it timed out after {} s (--step-timeout)", limit.count());
}

bool Supervisor::was_interrupted() {
  take_signal({});
  return was_interrupted_;
}

pid_t Supervisor::start(const Command& command, const fs::path& log) const {
  Words words = command.words;
  const std::vector<char*> arguments = as_argv(words);

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a step");
  if (child > 0) return child;

  setpgid(0, 0);  // Ctrl-C reaches the sweep alone: srun would take it as a request for status
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  sigprocmask(SIG_SETMASK, &earlier_mask_, nullptr);
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (input < 0 || output < 0) {
    std::fprintf(stderr, "halobench: cannot write %s (%s)\n", log.c_str(), std::strerror(errno));
    std::_Exit(127);
  }
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
  execvp(arguments.front(), arguments.data());
  std::fprintf(stderr, "halobench: cannot run %s (%s)\n", arguments.front(), std::strerror(errno));
  std::_Exit(127);
}

std::optional<int> Supervisor::wait(pid_t child, std::chrono::seconds limit) {
  const auto deadline = Clock::now() + limit;
  for (int status = 0;;) {
    if (waitpid(child, &status, WNOHANG) == child) return status;
    const auto left = deadline - Clock::now();
    if (left.count() <= 0 || take_signal(left)) return std::nullopt;
  }
}

bool Supervisor::take_signal(std::chrono::nanoseconds patience) {
  constexpr std::int64_t second = 1'000'000'000;
  const timespec timeout{patience.count() / second, patience.count() % second};
  const int signal = sigtimedwait(&handled_, nullptr, &timeout);
  const bool interrupts = signal > 0 && signal != SIGCHLD;
  was_interrupted_ = was_interrupted_ || interrupts;
  return interrupts;
}

}  // namespace halobench::bench
