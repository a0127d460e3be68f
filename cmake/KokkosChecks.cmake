# Finds Kokkos, and objects to the ways of building it that fail later or at run time.

# No version in the call: Kokkos 5 would not answer to 4.5.
find_package(Kokkos REQUIRED)
if(Kokkos_VERSION VERSION_LESS 4.5)
  message(FATAL_ERROR "halobench needs Kokkos 4.5 or newer, but found ${Kokkos_VERSION} in "
                      "${Kokkos_DIR}. Point Kokkos_ROOT at another.")
endif()
if(HALOBENCH_REQUIRED_BACKEND)
  kokkos_check(DEVICES ${HALOBENCH_REQUIRED_BACKEND})
endif()
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE AND Kokkos_DEVICES MATCHES "CUDA|HIP")
  message(FATAL_ERROR "halobench compiles its kernels as C++, but this Kokkos takes them only as "
                      "CMake's CUDA or HIP language. Build it with "
                      "Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=OFF; in Spack, ~cmake_lang.")
endif()

# From its header, as not every release's package lists these options.
get_target_property(kokkos_folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
foreach(folder IN LISTS kokkos_folders)
  if(EXISTS "${folder}/KokkosCore_config.h")
    file(READ "${folder}/KokkosCore_config.h" kokkos_config)
    if(kokkos_config MATCHES "#define KOKKOS_(ENABLE_IMPL_(CUDA|HIP)_MALLOC_ASYNC)")
      message(WARNING "This Kokkos allocates asynchronously. That can give false out-of-memory "
                      "errors, and break MPI's copies between GPUs. Build it with "
                      "Kokkos_${CMAKE_MATCH_1}=OFF.")
    endif()
  endif()
endforeach()
