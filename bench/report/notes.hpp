#pragma once

#include <string>

#include "report/section.hpp"

namespace halobench::bench {

/// The Markdown list under a table: where it was measured, how to read it, and what to beware of.
std::string write_notes(const Section& section);

/// One line of Markdown on the machine and build, or on the publication.
std::string describe_source(const Json& context);

}  // namespace halobench::bench
