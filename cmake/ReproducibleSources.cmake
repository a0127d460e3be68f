# Turns off fused multiply-add in these source files of the current directory's targets, and in no
# others. A file that includes halobench/deposit/reproducible.hpp needs it.
function(halobench_reproducible_sources)
  get_target_property(options halobench::reproducible HALOBENCH_SOURCE_OPTIONS)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${options})
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS HALOBENCH_NO_FUSED_MULTIPLY_ADD)
endfunction()
