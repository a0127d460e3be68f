# Cray MPICH reads GPU memory through a library of its own, which only Cray's compiler wrappers
# link. Without it, MPI_Init aborts when MPICH_GPU_SUPPORT_ENABLED is 1.
include(CheckCXXSymbolExists)

# `devices` is Kokkos_DEVICES. Does nothing for a CPU, or for another MPI.
function(halobench_link_cray_gpu_transport target devices)
  if(devices MATCHES CUDA)
    set(name mpi_gtl_cuda)
  elseif(devices MATCHES HIP)
    set(name mpi_gtl_hsa)
  elseif(devices MATCHES SYCL)
    set(name mpi_gtl_ze)
  else()
    return()
  endif()
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_CXX)
  check_cxx_symbol_exists(CRAY_MPICH_VERSION mpi.h HALOBENCH_HAS_CRAY_MPICH)
  if(NOT HALOBENCH_HAS_CRAY_MPICH)
    return()
  endif()

  # The module sets the same folder, as "-LFOLDER", for every GPU. Spack loads no module.
  string(REGEX REPLACE "^-L" "" folders "$ENV{PE_MPICH_GTL_DIR_nvidia80}")
  foreach(prefix IN LISTS MPI_CXX_INCLUDE_DIRS)
    list(APPEND folders "${prefix}/../../../../gtl/lib")
  endforeach()
  find_library(HALOBENCH_GTL_LIBRARY ${name} HINTS ${folders} $ENV{MPICH_DIR}/../../../gtl/lib
    DOC "Cray MPICH's GPU transport library")
  if(NOT HALOBENCH_GTL_LIBRARY)
    message(WARNING "This is Cray MPICH, but its lib${name} was not found, so MPI cannot take GPU "
                    "memory. Load the cray-mpich module, or set HALOBENCH_GTL_LIBRARY.")
    return()
  endif()
  message(STATUS "Cray's GPU transport is ${HALOBENCH_GTL_LIBRARY}")
  # No symbol of it is called, so a linker would drop it. The second mention gives the run path.
  target_link_libraries(${target} PUBLIC
    "-Wl,--push-state,--no-as-needed,${HALOBENCH_GTL_LIBRARY},--pop-state" ${HALOBENCH_GTL_LIBRARY})
endfunction()
