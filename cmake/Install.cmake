# What `cmake --install` installs: the headers, and whichever of these was built.
foreach(target frusta frusta-io frusta-cli frusta-view)
    if(TARGET ${target})
        install(TARGETS ${target})
    endif()
endforeach()
install(DIRECTORY include/frusta TYPE INCLUDE)
