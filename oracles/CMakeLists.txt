# tensors/ needs LibTorch, so it is compiled into the worker's extension instead.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/oracles/tensors/")
add_library(oracle_objects OBJECT ${sources})
set_target_properties(oracle_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Nothing refers to an oracle by name, so a linker would leave it out of a static library.
add_library(branchsmith_oracles INTERFACE)
target_link_libraries(branchsmith_oracles INTERFACE oracle_objects $<TARGET_OBJECTS:oracle_objects>)
