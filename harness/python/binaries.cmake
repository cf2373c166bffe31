# Puts the programs into the wheel, with the shared libraries that another machine may lack.
foreach(target branchsmith branchsmith-engine branchsmith-timer)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
    # Unlike a RUNPATH, an RPATH also holds for what those libraries need in turn.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    install(TARGETS ${target} RUNTIME_DEPENDENCY_SET needed DESTINATION branchsmith/bin)
  endif()
endforeach()
install(RUNTIME_DEPENDENCY_SET needed DESTINATION branchsmith/lib
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|dl|m|pthread|rt))\\.so"
        POST_EXCLUDE_REGEXES "^/(usr/)?lib.*/lib(gcc_s|stdc\\+\\+)\\.so")
