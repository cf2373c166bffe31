# The jobs' requests and replies are declared once, in the worker.
find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB jobs CONFIGURE_DEPENDS worker/jobs/*.py)
set(job_structs ${CMAKE_CURRENT_BINARY_DIR}/protocol/jobs.inc)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/protocol/generate_jobs.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator} ${jobs})
execute_process(COMMAND ${Python_EXECUTABLE} ${generator} OUTPUT_VARIABLE structs
                COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT ${job_structs} CONTENT "${structs}" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/harness/(engine|timer|worker)/")
list(FILTER sources EXCLUDE REGEX "cli/main.cc$")
add_library(branchsmith_harness STATIC ${sources})
target_include_directories(branchsmith_harness SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(
  branchsmith_harness
  PUBLIC branchsmith_generators branchsmith_oracles fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml SQLiteCpp Threads::Threads tomlplusplus::tomlplusplus)
# Parsing the JSON library once for each file would be most of the build.
set_target_properties(branchsmith_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/harness/([^/]+)/.*" "\\1" group ${source})
  if(NOT group MATCHES "^(bench|blame|cli|fuzz|reduce|report|sweep|triage)$")
    set(group harness)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_executable(branchsmith cli/main.cc)
target_compile_definitions(branchsmith PRIVATE BRANCHSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(branchsmith PRIVATE branchsmith_harness CLI11::CLI11)
set_target_properties(branchsmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)

add_subdirectory(engine)
add_subdirectory(timer)
add_subdirectory(python)
if(BRANCHSMITH_TESTS)
  add_subdirectory(worker/native)
endif()
