if(NOT BRANCHSMITH_LIBFUZZER)
  message(WARNING "libFuzzer was not found; set BRANCHSMITH_LIBFUZZER to its archive")
  return()
endif()

add_executable(branchsmith-engine relay.cc)
target_link_libraries(branchsmith-engine PRIVATE ${BRANCHSMITH_LIBFUZZER} Threads::Threads
                                                 ${CMAKE_DL_LIBS})
set_target_properties(branchsmith-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)
add_dependencies(branchsmith branchsmith-engine)
