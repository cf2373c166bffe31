file(GLOB sources CONFIGURE_DEPENDS *.cc ir/*.cc build/*.cc mutate/*.cc operators/*.cc)
file(GLOB constructs CONFIGURE_DEPENDS constructs/*/*.cc)
add_library(generator_objects OBJECT ${sources} ${constructs})
target_link_libraries(generator_objects PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
# The files are small, so parsing the standard headers once for each would be most of the build.
set_target_properties(generator_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${constructs} PROPERTIES UNITY_GROUP constructs)

# Nothing refers to a construct by name, so a linker would leave it out of a static library.
add_library(branchsmith_generators INTERFACE)
target_link_libraries(branchsmith_generators INTERFACE generator_objects
                                                       $<TARGET_OBJECTS:generator_objects>)
