# Finds AMReX. If it is there, halobench_amrex_languages lists those that a project which links it
# must enable.
if(NOT HALOBENCH_AMREX)
  return()
elseif(AMReX_ROOT OR DEFINED ENV{AMReX_ROOT})
  enable_language(C) # AMReX's package may look for MPI's or OpenMP's C parts
  find_package(AMReX CONFIG REQUIRED)
else()
  find_package(AMReX CONFIG QUIET)
endif()
if(NOT TARGET AMReX::amrex_3d)
  return()
endif()

message(STATUS "The peer is the AMReX in ${AMReX_DIR}")
set(halobench_amrex_languages C)
if(AMReX_GPU_BACKEND STREQUAL CUDA)
  set(halobench_amrex_languages "C CUDA")
  enable_language(CUDA)
  include(AMReXTargetHelpers)
endif()

# For sources that never include Kokkos, so that AMReX may bring its own compiler.
function(halobench_link_amrex target)
  target_link_libraries(${target} PRIVATE AMReX::amrex_3d halobench::amrex)
  if(AMReX_GPU_BACKEND STREQUAL CUDA)
    setup_target_for_cuda_compilation(${target})
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 20 CUDA_RESOLVE_DEVICE_SYMBOLS ON)
  endif()
endfunction()
