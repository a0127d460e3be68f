find_package(GTest CONFIG QUIET)
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT GTest_FOUND OR NOT Python3_FOUND)
  message(STATUS "No tests: they need GoogleTest and Python 3")
  return()
endif()

# More ranks than cores, perhaps as root; MPIs other than Open MPI ignore these.
set(environment OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_odls_base_sigkill_timeout=0 ASAN_OPTIONS=detect_leaks=0) # MPI leaks

add_library(yield_when_idle MODULE yield_when_idle.cpp)
target_link_libraries(yield_when_idle PRIVATE ${CMAKE_DL_LIBS})
if(MPI_EXECUTABLE_SUFFIX STREQUAL .mpich)
  list(APPEND environment LD_PRELOAD=$<TARGET_FILE:yield_when_idle>)
endif()

function(halobench_test_program name)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE ${halobench_ieee_flags} -Wall -Wextra)
  if(NOT Kokkos_DEVICES MATCHES CUDA) # nvcc takes only one level
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# With a further argument, the library is given half of the threads as an instance of its own.
function(halobench_mpi_test program ranks threads)
  set(name ${program}_${ranks}_ranks_${threads}_threads)
  if(ARGN)
    string(APPEND name _${ARGN})
    list(APPEND environment TEST_ON_PARTITION=1)
  endif()
  if(threads GREATER 2 OR (ranks GREATER 1 AND threads GREATER 1)) # more than a small machine's cores
    list(APPEND environment OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1)
  endif()
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${program}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "${environment};OMP_NUM_THREADS=${threads};OMP_PROC_BIND=false")
endfunction()

add_library(kernel_test_main OBJECT kernels/main.cpp)
target_link_libraries(kernel_test_main PUBLIC halobench::kernels GTest::gtest)
target_compile_options(kernel_test_main PRIVATE ${halobench_ieee_flags})

halobench_test_program(kernel_tests
  kernels/contract_test.cpp kernels/grid_test.cpp kernels/group_test.cpp kernels/halo_test.cpp
  kernels/hard_cases_test.cpp kernels/mesh_layouts_test.cpp kernels/yee_test.cpp
  kernels/mesh_test.cpp kernels/misuse_test.cpp kernels/reference.cpp kernels/spies.cpp
  kernels/stencil_test.cpp kernels/test_field.cpp kernels/transport_test.cpp)
target_link_libraries(kernel_tests PRIVATE kernel_test_main)
foreach(ranks 1 2 3 4)
  halobench_mpi_test(kernel_tests ${ranks} 1)
endforeach()
halobench_mpi_test(kernel_tests 1 2)
halobench_mpi_test(kernel_tests 2 3)
halobench_mpi_test(kernel_tests 2 4 partitioned)

halobench_test_program(deposit_tests
  deposit/contract_test.cpp deposit/methods.cpp deposit/methods_test.cpp deposit/precise.cpp)
target_link_libraries(deposit_tests PRIVATE kernel_test_main halobench::reproducible)
halobench_reproducible_sources(deposit/contract_test.cpp deposit/methods.cpp)

halobench_test_program(memory_tests
  memory/binning_test.cpp memory/pool_test.cpp memory/vector_test.cpp)
target_link_libraries(memory_tests PRIVATE kernel_test_main)

if(halobench_amrex_languages)
  halobench_test_program(amrex_tests amrex/drop_in_test.cpp)
  target_link_libraries(amrex_tests PRIVATE GTest::gtest)
  halobench_link_amrex(amrex_tests)
  halobench_mpi_test(amrex_tests 1 2)
  if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
    halobench_test_program(amrex_deposit_tests amrex/deposit_test.cpp)
    target_link_libraries(amrex_deposit_tests PRIVATE kernel_test_main AMReX::amrex_3d)
    halobench_mpi_test(amrex_deposit_tests 1 2)
    halobench_mpi_test(amrex_deposit_tests 2 1)
  endif()
  if(AMReX_MPI)
    foreach(ranks 2 3 4)
      halobench_mpi_test(amrex_tests ${ranks} 1)
    endforeach()
  endif()
endif()

# A caller whose target has unsafe flags, and one with a flag that follows the library's.
add_executable(unsafe_flags_tests deposit/unsafe_target_test.cpp deposit/unsafe_source_test.cpp)
target_compile_options(unsafe_flags_tests PRIVATE -funsafe-math-optimizations -ffinite-math-only)
halobench_reproducible_sources(deposit/unsafe_target_test.cpp deposit/unsafe_source_test.cpp)
set_property(SOURCE deposit/unsafe_source_test.cpp APPEND PROPERTY
  COMPILE_OPTIONS -fassociative-math -fno-signed-zeros)
target_link_options(unsafe_flags_tests PRIVATE -ffast-math) # flushes subnormal numbers to zero
target_link_libraries(unsafe_flags_tests PRIVATE kernel_test_main halobench::reproducible)
halobench_mpi_test(unsafe_flags_tests 1 1)

foreach(threads 1 2)
  halobench_mpi_test(deposit_tests 1 ${threads})
  halobench_mpi_test(memory_tests 1 ${threads})
endforeach()

halobench_mpi_test(deposit_tests 1 6 partitioned)
halobench_mpi_test(memory_tests 1 6 partitioned)

# The whole harness, for sources that are compiled without Kokkos's flags.
add_library(harness_for_host INTERFACE)
target_link_libraries(harness_for_host INTERFACE
  $<TARGET_OBJECTS:halobench_harness> $<LINK_ONLY:halobench_harness> halobench_profile_core)

halobench_test_program(harness_tests
  bench/main.cpp bench/placement_test.cpp bench/verdict_test.cpp bench/result_test.cpp
  bench/text_test.cpp bench/timing_test.cpp
  fuzz/mutation_test.cpp fuzz/readers.cpp)
target_link_libraries(harness_tests PRIVATE harness_for_host GTest::gtest)
halobench_compile_for_host(harness_tests)
halobench_mpi_test(harness_tests 1 1)
halobench_mpi_test(harness_tests 2 1)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  halobench_test_program(fuzz_readers fuzz/entry.cpp fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE harness_for_host -fsanitize=fuzzer)
endif()

# The real program, plus variants that misbehave.
halobench_test_program(halobench_faulty program/faulty_variants.cpp)
target_link_libraries(halobench_faulty PRIVATE halobench::harness)

halobench_test_program(small_program profile/small_program.cpp)
target_link_libraries(small_program PRIVATE Kokkos::kokkos MPI::MPI_CXX)

# Preloaded, it makes any MPI call itself Cray's.
add_library(pretend_cray MODULE program/pretend_cray.cpp)

add_library(sleeping_tool MODULE program/sleeping_tool.cpp)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/program program/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)[.]py" "\\1" topic ${script})
  add_test(NAME program_${topic} COMMAND Python3::Interpreter -B -m unittest test_${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/program)
  set_tests_properties(program_${topic} PROPERTIES TIMEOUT 1200
    SKIP_REGULAR_EXPRESSION "\nOK [(]skipped="
    ENVIRONMENT "${environment};MPIEXEC=${MPIEXEC_EXECUTABLE};HALOBENCH_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
