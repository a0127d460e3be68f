file(GLOB shipped_configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.json)
file(GLOB shipped_sites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/sites/*.json)
add_custom_command(OUTPUT shipped.cpp
  COMMAND ${CMAKE_COMMAND} "-Dconfigs=${shipped_configs}" "-Dsites=${shipped_sites}"
          -DOUTPUT=shipped.cpp -P ${PROJECT_SOURCE_DIR}/cmake/EmbedConfigs.cmake
  DEPENDS ${shipped_configs} ${shipped_sites} ${PROJECT_SOURCE_DIR}/cmake/EmbedConfigs.cmake VERBATIM)
add_custom_target(halobench_build_info BYPRODUCTS build_info.cpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=build_info.cpp
          -DVERSION=${PROJECT_VERSION} -DTYPE=$<CONFIG>
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/RecordBuild.cmake VERBATIM)

# The kinds of benchmark. Nothing refers to a suite, as it registers itself, so this is an object
# library. A program that links it gets them all, and the rest of the harness with its main.
add_library(halobench_harness OBJECT
  suites/agents/assignment.cpp
  suites/agents/binning.cpp
  suites/deposit/suite.cpp
  suites/ghost_layout/suite.cpp
  suites/halo/suite.cpp
  suites/particle_mesh/suite.cpp
  suites/yee_current/plasma.cpp
  suites/yee_current/suite.cpp
  suites/planning.cpp
  suites/vectors/suite.cpp)
add_library(halobench::harness ALIAS halobench_harness)
target_include_directories(halobench_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(halobench_harness
  PUBLIC halobench::kernels PRIVATE halobench_host halobench_device halobench_amrex_peer)

# The rest that includes Kokkos.
add_library(halobench_device STATIC
  profile/listener.cpp
  run/machine_kernels.cpp
  run/session.cpp
  suites/agents/teachers.cpp
  suites/deposit/adaptive.cpp
  suites/deposit/baselines.cpp
  suites/deposit/inputs.cpp
  suites/deposit/reference.cpp
  suites/deposit/reproducible.cpp
  suites/halo/case.cpp
  suites/halo/copy_finder.cpp
  suites/halo/library_exchange.cpp
  suites/halo/oracle.cpp
  suites/vectors/pipeline.cpp
  suites/vectors/reference.cpp)
target_include_directories(halobench_device PRIVATE .)
target_link_libraries(halobench_device PRIVATE halobench::deposit halobench_host)
halobench_set_flags(halobench_harness)
halobench_set_flags(halobench_device)

# Their bits must be the same on every machine.
halobench_reproducible_sources(
  suites/deposit/inputs.cpp suites/deposit/reference.cpp suites/deposit/reproducible.cpp
  suites/ghost_layout/suite.cpp suites/particle_mesh/suite.cpp suites/yee_current/plasma.cpp)

if(halobench_amrex_languages)
  add_library(halobench_amrex_peer STATIC suites/halo/amrex_peer.cpp suites/halo/amrex_runtime.cpp)
  halobench_link_amrex(halobench_amrex_peer)
  target_compile_definitions(halobench_amrex_peer PRIVATE
    HALOBENCH_MANAGED_MEMORY=$<BOOL:${HALOBENCH_MANAGED_MEMORY}>)
  # FillBoundary and SumBoundary are templates, compiled here: give them what ours get.
  target_compile_options(halobench_amrex_peer PRIVATE
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HALOBENCH_NATIVE}>>:-march=native>)
else()
  add_library(halobench_amrex_peer STATIC suites/halo/amrex_absent.cpp)
  halobench_set_flags(halobench_amrex_peer)
endif()
target_include_directories(halobench_amrex_peer PRIVATE . ${PROJECT_SOURCE_DIR}/kernels)

# What includes JSON or fmt, and so no Kokkos: a GPU compiler never sees these.
add_library(halobench_host STATIC
  command_line.cpp
  compare/compare.cpp
  compare/verdict.cpp
  config/amrex/box_file.cpp
  config/amrex/import_boxes.cpp
  config/amrex/import_inputs.cpp
  config/amrex/inputs_file.cpp
  config/amrex/run_folder.cpp
  config/amrex/scanner.cpp
  config/config.cpp
  config/draft.cpp
  config/expectations.cpp
  config/import.cpp
  config/overrides.cpp
  config/describe.cpp
  config/selection.cpp
  config/settings.cpp
  core/files.cpp
  core/json.cpp
  core/options.cpp
  core/parameter_json.cpp
  core/process_memory.cpp
  core/registry.cpp
  core/statistics.cpp
  core/table_style.cpp
  core/target.cpp
  launch/ab.cpp
  launch/job_time.cpp
  launch/launcher.cpp
  launch/pbs.cpp
  launch/process.cpp
  launch/site.cpp
  launch/slurm.cpp
  launch/sweep.cpp
  launch/sweep_step.cpp
  profile/trial_profile.cpp
  report/columns.cpp
  report/csv.cpp
  report/grid.cpp
  report/notes.cpp
  report/ranking.cpp
  report/report.cpp
  report/standings.cpp
  report/section.cpp
  report/side_by_side.cpp
  report/speed_ups.cpp
  report/targets.cpp
  results/format.cpp
  results/result.cpp
  results/result_file.cpp
  results/work_keys.cpp
  run/context.cpp
  run/dry_run.cpp
  run/job_plan.cpp
  run/memory.cpp
  run/output_file.cpp
  run/placement.cpp
  run/record.cpp
  run/recorder.cpp
  run/result_writer.cpp
  run/resume.cpp
  run/run.cpp
  run/timing.cpp
  suites/halo/base_grids.cpp
  suites/halo/from_files.cpp
  main.cpp
  shipped.cpp
  build_info.cpp)
add_dependencies(halobench_host halobench_build_info)
target_link_libraries(halobench_host PRIVATE
  halobench_profile_core halobench_device halobench_amrex_peer benchmark::benchmark Threads::Threads
  $<BUILD_INTERFACE:CLI11::CLI11>)

# What the program shares with the profiler for KOKKOS_TOOLS_LIBS.
add_library(halobench_profile_core STATIC
  core/launch_environment.cpp
  core/markdown.cpp
  core/ranks.cpp
  core/units.cpp
  profile/merge.cpp
  profile/profiler.cpp
  profile/trace.cpp
  results/profile.cpp)
target_include_directories(halobench_profile_core PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/kernels>")
target_link_libraries(halobench_profile_core
  PUBLIC $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt MPI::MPI_CXX)

add_library(halobench_profiler MODULE profile/tool.cpp)
target_include_directories(halobench_profiler SYSTEM PRIVATE
  $<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(halobench_profiler PRIVATE halobench_profile_core)
set_target_properties(halobench_profile_core halobench_profiler PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(target halobench_host halobench_profile_core halobench_profiler)
  halobench_set_flags(${target})
  # Nothing here is timed, and the build is much quicker for it.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  halobench_compile_for_host(${target})
endforeach()
# Reading large results and lists of boxes waits on the parsers.
set_source_files_properties(core/json.cpp config/amrex/scanner.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_executable(halobench)
target_link_libraries(halobench PRIVATE halobench::harness)
set_target_properties(halobench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(halobench halobench_profiler) # so that building the program is enough to install
