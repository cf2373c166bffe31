file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)

# Without the sanitizers they are only there for clang-tidy. ci/sanitize builds and runs them.
if(NOT BRANCHSMITH_SANITIZE)
  add_library(fuzzers_for_tools OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(fuzzers_for_tools PRIVATE branchsmith_harness)
  return()
endif()

foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM fuzzer)
  add_executable(${fuzzer} ${source})
  target_link_libraries(${fuzzer} PRIVATE branchsmith_harness -fsanitize=fuzzer)
  # The targets and the report's style are found relative to the executable.
  set_target_properties(${fuzzer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)
endforeach()
