# tensors/ needs LibTorch, so it is compiled into the worker's extension instead.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(branchsmith_oracles STATIC ${sources})
set_target_properties(branchsmith_oracles PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
