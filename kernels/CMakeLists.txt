add_library(halobench_kernels STATIC
  halobench/adapters/detail/foreign_plan.cpp
  halobench/binning/binner.cpp
  halobench/binning/stable_sort.cpp
  halobench/binning/team_sort.cpp
  halobench/deposit/detail/boxes/adaptive_current.cpp
  halobench/deposit/detail/boxes/exact_current.cpp
  halobench/deposit/detail/boxes/grid.cpp
  halobench/deposit/detail/boxes/planes.cpp
  halobench/deposit/detail/boxes/published_current.cpp
  halobench/deposit/detail/scale.cpp
  halobench/deposit/detail/slice/shared_tiles.cpp
  halobench/deposit/detail/tally.cpp
  halobench/deposit/detail/tile_bins.cpp
  halobench/deposit/mesh.cpp
  halobench/deposit/slice.cpp
  halobench/deposit/yee.cpp
  halobench/grid/borrowed_box.cpp
  halobench/grid/box.cpp
  halobench/grid/detail/agreement.cpp
  halobench/grid/detail/aliasing.cpp
  halobench/grid/detail/box_tree.cpp
  halobench/grid/field.cpp
  halobench/grid/field_shape.cpp
  halobench/grid/layout.cpp
  halobench/halo/census.cpp
  halobench/halo/detail/bindings.cpp
  halobench/halo/detail/group.cpp
  halobench/halo/detail/launch_gpu.cpp
  halobench/halo/detail/launches.cpp
  halobench/halo/detail/message_exchange.cpp
  halobench/halo/detail/methods.cpp
  halobench/halo/detail/partition.cpp
  halobench/halo/detail/pass.cpp
  halobench/halo/detail/regions.cpp
  halobench/halo/detail/tile_schedule.cpp
  halobench/halo/detail/transfers.cpp
  halobench/halo/detail/warp_schedule.cpp
  halobench/halo/options.cpp
  halobench/halo/plan.cpp
  halobench/memory/buffer.cpp
  halobench/memory/heap.cpp
  halobench/memory/pool.cpp
  halobench/memory/vector_space.cpp
  halobench/messages/detail/buffer_channels.cpp
  halobench/messages/detail/channel.cpp
  halobench/messages/detail/connection.cpp
  halobench/messages/detail/datatype_channel.cpp
  halobench/messages/detail/datatypes.cpp
  halobench/messages/detail/progress.cpp
  halobench/messages/detail/requests.cpp
  halobench/messages/detail/shared_channel.cpp
  halobench/messages/detail/window.cpp
  halobench/messages/gpu_aware_mpi.cpp
  halobench/messages/transport_support.cpp
  halobench/platform/communicator.cpp
  halobench/platform/ieee_arithmetic.cpp
  halobench/platform/spaces.cpp
  halobench/platform/vendor.cpp
  halobench/platform/vendor_memory.cpp
  halobench/platform/vendor_mpi.cpp
  halobench/stencil/compact_derivative.cpp
  halobench/stencil/detail/coefficients.cpp)
set_source_files_properties(halobench/memory/heap.cpp PROPERTIES
  COMPILE_DEFINITIONS HALOBENCH_MANAGED_MEMORY=$<BOOL:${HALOBENCH_MANAGED_MEMORY}>)
if(Kokkos_DEVICES MATCHES "CUDA|HIP")
  target_sources(halobench_kernels PRIVATE halobench/platform/vendor_sort.cpp)
elseif(Kokkos_DEVICES MATCHES SYCL)
  target_sources(halobench_kernels PRIVATE halobench/platform/vendor_sycl.cpp)
else()
  target_sources(halobench_kernels PRIVATE
    halobench/halo/detail/dirty_points.cpp halobench/halo/detail/launch_cpu.cpp)
  # Each row is vectorized already. GCC would also try across rows, with alias tests on every tile.
  # Most tiles are a few rows, so the other optimizations cost more to set up than they save.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE halobench/halo/detail/launch_cpu.cpp PROPERTY COMPILE_OPTIONS
      -fno-tree-loop-vectorize -fno-version-loops-for-strides -fno-unswitch-loops -fno-ivopts)
  endif()
endif()
add_library(halobench::kernels ALIAS halobench_kernels)
target_include_directories(halobench_kernels PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(halobench_kernels PUBLIC cxx_std_20)
target_link_libraries(halobench_kernels PUBLIC Kokkos::kokkos MPI::MPI_CXX)
include(${PROJECT_SOURCE_DIR}/cmake/CrayGpuTransport.cmake)
halobench_link_cray_gpu_transport(halobench_kernels "${Kokkos_DEVICES}")
halobench_set_flags(halobench_kernels)

# For the drop-in, whose callers compile with their AMReX's flags and none of Kokkos's.
add_library(halobench_amrex INTERFACE)
add_library(halobench::amrex ALIAS halobench_amrex)
target_include_directories(halobench_amrex INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(halobench_amrex INTERFACE cxx_std_20)
target_link_libraries(halobench_amrex INTERFACE $<LINK_ONLY:halobench::kernels>)

# Fusing a multiply and an add rounds once instead of twice, and only some machines do it.
set(unfused -ffp-contract=off)
if(Kokkos_DEVICES MATCHES CUDA AND NOT Kokkos_CXX_COMPILER_ID MATCHES Clang)
  list(APPEND unfused --fmad=false)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL IntelLLVM)
  list(APPEND unfused -Wno-overriding-option)
endif()
set_source_files_properties(halobench/deposit/detail/boxes/exact_current.cpp
  halobench/deposit/detail/boxes/planes.cpp halobench/deposit/mesh.cpp halobench/stencil/compact_derivative.cpp
  halobench/stencil/detail/coefficients.cpp PROPERTIES COMPILE_OPTIONS "${unfused}")

# These change no result. They let a CPU run loops over particles as vectors.
set(vectorizing -fno-math-errno -fno-trapping-math)
target_compile_options(halobench_kernels PRIVATE ${vectorizing})

# The deposits in a slice are templates, so they take their flags from the code that calls them.
add_library(halobench_deposit INTERFACE)
add_library(halobench::deposit ALIAS halobench_deposit)
target_link_libraries(halobench_deposit INTERFACE halobench_kernels)
target_compile_options(halobench_deposit INTERFACE ${halobench_ieee_flags} ${vectorizing})

add_library(halobench_reproducible INTERFACE)
add_library(halobench::reproducible ALIAS halobench_reproducible)
target_link_libraries(halobench_reproducible INTERFACE halobench_deposit)
# For halobench_reproducible_sources. In this order, as the first flags turn fusing back on.
set_target_properties(halobench_reproducible PROPERTIES
  HALOBENCH_SOURCE_OPTIONS "${halobench_ieee_flags};${vectorizing};${unfused}"
  EXPORT_PROPERTIES HALOBENCH_SOURCE_OPTIONS)
include(${PROJECT_SOURCE_DIR}/cmake/ReproducibleSources.cmake)
