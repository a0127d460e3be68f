cmake_minimum_required(VERSION 4.4)
project(halobench VERSION 0.5.0 LANGUAGES CXX)

option(HALOBENCH_PROGRAM "Build the program, not just the library" ${PROJECT_IS_TOP_LEVEL})
option(HALOBENCH_TESTS "Build the tests, where GoogleTest is found" ${PROJECT_IS_TOP_LEVEL})
option(HALOBENCH_AMREX "Run AMReX beside our kernels, where it is found" ON)
option(HALOBENCH_MANAGED_MEMORY "Allow allocations of managed memory" ON)
option(HALOBENCH_NATIVE "Compile for this machine's CPU" OFF)
option(HALOBENCH_WERROR "Treat warnings in the library and program as errors" OFF)
set(HALOBENCH_REQUIRED_BACKEND "" CACHE STRING "Stop unless Kokkos has this back end")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/KokkosChecks.cmake)
include(cmake/Compiler.cmake)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# These follow CMAKE_CXX_FLAGS, and so undo whatever lets the compiler reorder sums or ignore NaN.
if(CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
  set(halobench_ieee_flags -fp-model=precise)
elseif(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(halobench_ieee_flags -fno-fast-math) # here it undoes each of its parts too
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(halobench_ieee_flags -fno-fast-math -fno-unsafe-math-optimizations -fno-associative-math
    -fno-reciprocal-math -fno-finite-math-only -fsigned-zeros)
endif()
add_link_options(${halobench_ieee_flags}) # else our programs would flush tiny values to zero

function(halobench_set_flags target)
  target_compile_options(${target} PRIVATE ${halobench_ieee_flags} -Wall -Wextra -Wshadow
    $<$<BOOL:${HALOBENCH_WERROR}>:-Werror> $<$<BOOL:${HALOBENCH_NATIVE}>:-march=native>)
endfunction()

# For sources without Kokkos. These compilers take every file for device code unless told otherwise,
# and nvcc cannot compile fmt 9.
function(halobench_compile_for_host target)
  if(CMAKE_CXX_COMPILER MATCHES "hipcc$")
    target_compile_options(${target} PRIVATE -xc++ -Wno-unused-command-line-argument)
  elseif(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

add_subdirectory(kernels)
if(HALOBENCH_PROGRAM)
  include(cmake/Dependencies.cmake)
  include(cmake/Amrex.cmake)
  add_subdirectory(bench)
  if(HALOBENCH_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(examples/harness)
    if(halobench_amrex_languages)
      add_subdirectory(examples/amrex)
    endif()
    add_subdirectory(tests)
  endif()
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  include(cmake/Install.cmake)
endif()
