# Chooses the language standard. A GPU build takes the vendor's compiler, with a host compiler that
# this accepts. CUDA 12's stops at C++20, so the sources keep to that.
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(CMAKE_CXX_STANDARD 20)
  return()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "A CPU build needs GCC 16, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and configure in a new folder.")
endif()
set(CMAKE_CXX_STANDARD 23)
