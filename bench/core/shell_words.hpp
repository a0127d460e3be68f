#pragma once

#include <string>
#include <vector>

namespace halobench::bench {

using Words = std::vector<std::string>;

/// A line that a POSIX shell splits back into exactly `words`.
std::string shell_line(const Words& words);

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Pointers into `words`, and a null one after them, as `main` gets its arguments.
std::vector<char*> as_argv(Words& words);

/// Appends an option so that no launcher or parser takes its value for anything else.
void append_option(Words& words, const std::string& name, const std::string& value);

}  // namespace halobench::bench
