# The program's four small libraries: the machine's own if it has them, else a pinned release.
include(FetchContent)

function(halobench_require package minimum repository tag)
  find_package(${package} ${minimum} CONFIG QUIET GLOBAL)
  if(NOT ${package}_FOUND)
    message(STATUS "Downloading ${package} ${tag}")
    FetchContent_Declare(${package} SYSTEM
      GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
    FetchContent_MakeAvailable(${package})
  endif()
endfunction()

set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
set(BENCHMARK_ENABLE_WERROR OFF CACHE BOOL "")
# The installed harness links these two.
set(BENCHMARK_ENABLE_INSTALL ${PROJECT_IS_TOP_LEVEL} CACHE BOOL "")
set(BENCHMARK_INSTALL_DOCS OFF CACHE BOOL "")
set(FMT_INSTALL ${PROJECT_IS_TOP_LEVEL} CACHE BOOL "")

find_package(Threads REQUIRED)
halobench_require(benchmark 1.7 google/benchmark v1.9.5)
halobench_require(nlohmann_json 3.11 nlohmann/json v3.12.0)
halobench_require(fmt 9 fmtlib/fmt 12.2.0)
if(TARGET fmt) # downloaded; the profiler is a shared library
  set_target_properties(fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
halobench_require(CLI11 2.1 CLIUtils/CLI11 v2.7.2)
