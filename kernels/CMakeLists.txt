add_library(halobench_kernels STATIC
  halobench/grid/box.cpp
  halobench/grid/field.cpp
  halobench/grid/field_shape.cpp
  halobench/grid/layout.cpp
  halobench/grid/detail/box_tree.cpp
  halobench/grid/detail/distribute.cpp
  halobench/halo/census.cpp
  halobench/halo/options.cpp
  halobench/halo/plan.cpp
  halobench/halo/detail/channel.cpp
  halobench/halo/detail/launch_gpu.cpp
  halobench/halo/detail/methods.cpp
  halobench/halo/detail/partition.cpp
  halobench/halo/detail/pass.cpp
  halobench/halo/detail/regions.cpp
  halobench/halo/detail/tile_schedule.cpp
  halobench/halo/detail/transfers.cpp
  halobench/halo/detail/warp_schedule.cpp
  halobench/platform/spaces.cpp
  halobench/platform/vendor.cpp)
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  target_sources(halobench_kernels PRIVATE halobench/halo/detail/launch_cpu.cpp)
  # Each row is vectorized already. GCC would also try across rows, with alias tests on every tile.
  set_source_files_properties(halobench/halo/detail/launch_cpu.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-vectorize>)
endif()
add_library(halobench::kernels ALIAS halobench_kernels)
target_include_directories(halobench_kernels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(halobench_kernels PUBLIC cxx_std_20)
target_link_libraries(halobench_kernels PUBLIC Kokkos::kokkos MPI::MPI_CXX)
halobench_set_flags(halobench_kernels)
