# The library with its CMake package; the program with its tools, configs and manual.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halobench)
foreach(name kernels amrex deposit reproducible)
  set_target_properties(halobench_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS halobench_${name} EXPORT halobench INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY kernels/halobench TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(EXPORT halobench NAMESPACE halobench:: FILE halobenchTargets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/halobenchConfig.cmake.in halobenchConfig.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(halobenchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ReproducibleSources.cmake ${PROJECT_BINARY_DIR}/halobenchConfig.cmake
  ${PROJECT_BINARY_DIR}/halobenchConfigVersion.cmake DESTINATION ${package_folder})
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(HALOBENCH_PROGRAM)
  # They find Kokkos, MPI and AMReX where the build did, with no module loaded.
  set_target_properties(halobench halobench_profiler PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS halobench halobench_profiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  # The component "harness", for a program with benchmarks of its own.
  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/halobench/harness)
  foreach(name harness host device profile_core amrex_peer)
    set_target_properties(halobench_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS halobench_${name} EXPORT harness
      OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/halobench INCLUDES DESTINATION ${headers})
  endforeach()
  install(EXPORT harness NAMESPACE halobench:: FILE harnessTargets.cmake DESTINATION ${package_folder})
  install(FILES bench/halobench/harness.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/halobench)
  foreach(name hash parameter ranks statistics suite trial units value)
    install(FILES bench/core/${name}.hpp DESTINATION ${headers}/core)
  endforeach()
  install(FILES bench/suites/halo/exchange.hpp bench/suites/halo/variant.hpp
    DESTINATION ${headers}/suites/halo)
  install(PROGRAMS bench/plot/halobench_plot.py TYPE BIN RENAME halobench-plot)
  install(DIRECTORY configs results/published DESTINATION ${CMAKE_INSTALL_DATADIR}/halobench)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
include(CPack)
