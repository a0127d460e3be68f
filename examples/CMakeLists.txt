# A project of its own. It takes halobench from an installation, or from -DHALOBENCH_GIT=URL.
cmake_minimum_required(VERSION 4.4)
project(halobench_examples LANGUAGES CXX)

if(HALOBENCH_GIT)
  include(FetchContent)
  FetchContent_Declare(halobench GIT_REPOSITORY ${HALOBENCH_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(halobench)
elseif(NOT TARGET halobench::kernels)
  find_package(halobench REQUIRED)
endif()

add_executable(sum_own_arrays sum_own_arrays.cpp)
target_link_libraries(sum_own_arrays PRIVATE halobench::kernels)

add_executable(deposit_own_physics deposit_own_physics.cpp)
target_link_libraries(deposit_own_physics PRIVATE halobench::reproducible)
halobench_reproducible_sources(deposit_own_physics.cpp)
