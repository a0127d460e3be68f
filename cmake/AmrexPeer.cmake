# The target halobench_amrex_peer. It never includes Kokkos, so AMReX may bring its own compiler.
if(HALOBENCH_AMREX)
  if(AMReX_ROOT OR DEFINED ENV{AMReX_ROOT})
    enable_language(C) # AMReX's package may look for MPI's or OpenMP's C parts
    find_package(AMReX CONFIG REQUIRED GLOBAL)
  else()
    find_package(AMReX CONFIG QUIET GLOBAL)
  endif()
endif()

if(HALOBENCH_AMREX AND TARGET AMReX::amrex_3d)
  message(STATUS "The peer is the AMReX in ${AMReX_DIR}")
  add_library(halobench_amrex_peer STATIC suites/halo/amrex_peer.cpp)
  set(halobench_amrex_languages C PARENT_SCOPE) # that a project which links it must enable
  target_link_libraries(halobench_amrex_peer PRIVATE AMReX::amrex_3d)
  target_compile_definitions(halobench_amrex_peer PRIVATE
    HALOBENCH_MANAGED_MEMORY=$<BOOL:${HALOBENCH_MANAGED_MEMORY}>)
  # FillBoundary and SumBoundary are templates, compiled here: give them what ours get.
  target_compile_options(halobench_amrex_peer PRIVATE
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HALOBENCH_NATIVE}>>:-march=native>)
  if(AMReX_GPU_BACKEND STREQUAL "CUDA")
    enable_language(CUDA)
    set(halobench_amrex_languages "C CUDA" PARENT_SCOPE)
    include(AMReXTargetHelpers)
    setup_target_for_cuda_compilation(halobench_amrex_peer)
    set_target_properties(halobench_amrex_peer PROPERTIES
      CUDA_STANDARD 20 CUDA_RESOLVE_DEVICE_SYMBOLS ON)
  endif()
else()
  add_library(halobench_amrex_peer STATIC suites/halo/amrex_absent.cpp)
  halobench_set_flags(halobench_amrex_peer)
endif()
target_include_directories(halobench_amrex_peer PRIVATE . ${PROJECT_SOURCE_DIR}/kernels)
