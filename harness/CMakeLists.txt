file(GLOB sources CONFIGURE_DEPENDS *.cc bench/*.cc campaign/*.cc cli/*.cc gate/*.cc graphs/*.cc pool/*.cc
     reduce/*.cc report/*.cc explore/*.cc store/*.cc triage/*.cc)
list(FILTER sources EXCLUDE REGEX "cli/main.cc$")
add_library(branchsmith_harness STATIC ${sources})
target_link_libraries(
  branchsmith_harness
  PUBLIC branchsmith_generators branchsmith_oracles fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml SQLiteCpp Threads::Threads tomlplusplus::tomlplusplus)
# Parsing the JSON library once for each file would be most of the build.
set_target_properties(branchsmith_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  string(REGEX REPLACE "^(gate|graphs|pool|explore|store)$" harness group ${folder})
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
