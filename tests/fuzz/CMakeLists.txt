# Without the sanitizers they are only there for clang-tidy. ci/sanitize builds and runs them.
if(NOT BRANCHSMITH_SANITIZE)
  add_library(fuzzers_for_tools OBJECT EXCLUDE_FROM_ALL program_fuzzer.cc reply_fuzzer.cc)
  target_link_libraries(fuzzers_for_tools PRIVATE branchsmith_harness)
  return()
endif()

foreach(fuzzer program_fuzzer reply_fuzzer)
  add_executable(${fuzzer} ${fuzzer}.cc)
  target_link_libraries(${fuzzer} PRIVATE branchsmith_harness -fsanitize=fuzzer)
endforeach()
