#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

namespace halobench::bench {

/// One line on stderr, rewritten in place. Silent unless that is a terminal.
class Progress {
 public:
  Progress(bool is_root, std::size_t steps)
      : is_shown_(is_root && isatty(STDERR_FILENO) == 1), steps_(steps) {}
  ~Progress() { show(""); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void begin_step(std::string name) {
    ++step_;
    rename_step(std::move(name));
  }

  void rename_step(std::string name) {
    constexpr std::size_t max_name = 58;  // the line must not wrap in 80 columns
    std::ranges::replace_if(name, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    if (name.size() > max_name) name = "..." + name.substr(name.size() - max_name + 3);
    label_ = fmt::format("[{}/{}] {}", step_, steps_, name);
    show(label_);
  }

  void advance(double share) {
    if (is_shown_ && Clock::now() - last_shown_ > std::chrono::milliseconds(500)) {
      show(fmt::format("{} {:.0f}%", label_, 100 * share));
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(const std::string& line) {
    if (is_shown_) std::fprintf(stderr, "\r\033[K%s", line.c_str());
    last_shown_ = Clock::now();
  }

  bool is_shown_;
  std::size_t steps_;
  std::size_t step_ = 0;
  std::string label_;
  Clock::time_point last_shown_;
};

}  // namespace halobench::bench
