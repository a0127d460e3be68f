# A project of its own: halobench's program, with one more kind and one more halo variant.
cmake_minimum_required(VERSION 4.4)
project(my_halobench LANGUAGES CXX)

if(NOT TARGET halobench::harness)
  find_package(halobench REQUIRED COMPONENTS harness)
endif()

add_executable(my_halobench triad.cpp fill_by_pairs.cpp)
target_link_libraries(my_halobench PRIVATE halobench::harness)
