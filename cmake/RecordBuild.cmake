# cmake -DSOURCE=dir -DOUTPUT=x.cpp -DVERSION=v -DTYPE=t -DCOMPILER=c -P RecordBuild.cmake
# Runs at every build, and touches OUTPUT only when something has changed.
set(commit "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git -C "${SOURCE}" describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[#include "run/build_info.hpp"

halobench::bench::BuildInfo halobench::bench::build_info() {
  return {"@VERSION@", "@commit@", "@COMPILER@", "@TYPE@"};
}
]])
