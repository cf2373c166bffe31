find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc campaign/*.cc cli/*.cc gate/*.cc pool/*.cc report/*.cc
     search/*.cc triage/*.cc)
list(FILTER sources EXCLUDE REGEX "cli/main.cc$")
add_library(branchsmith_harness STATIC ${sources})
target_link_libraries(
  branchsmith_harness
  PUBLIC branchsmith_generators branchsmith_oracles fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml Threads::Threads tomlplusplus::tomlplusplus)
# Parsing the JSON library once for each file would be most of the build.
set_target_properties(branchsmith_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)

add_executable(branchsmith cli/main.cc)
target_compile_definitions(branchsmith PRIVATE BRANCHSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(branchsmith PRIVATE branchsmith_harness CLI11::CLI11)
set_target_properties(branchsmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${package}/bin)

add_subdirectory(engine)
add_subdirectory(python)
if(BRANCHSMITH_TESTS)
  add_subdirectory(worker/native)
endif()
