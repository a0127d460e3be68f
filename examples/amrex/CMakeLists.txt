# A project of its own. It needs an installation of halobench, and AMReX_ROOT.
cmake_minimum_required(VERSION 4.4)
project(halobench_amrex_example LANGUAGES C CXX)

if(NOT TARGET halobench::amrex)
  find_package(AMReX REQUIRED)
  find_package(halobench REQUIRED)
endif()

add_executable(yee yee.cpp)
target_link_libraries(yee PRIVATE AMReX::amrex_3d halobench::amrex)

if(AMReX_GPU_BACKEND STREQUAL CUDA)
  enable_language(CUDA)
  include(AMReXTargetHelpers)
  setup_target_for_cuda_compilation(yee)
endif()
