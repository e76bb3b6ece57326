frusta_add_test(windows-fma SOURCES fma_test.c)
if(NOT CMAKE_CROSSCOMPILING OR NOT TARGET frusta-cli)
    return()
endif()

# The tests in Python run natively, and start each program through a script that has the name it has on Linux.
function(frusta_add_launcher target path)
    if(TARGET ${target})
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${path}
            CONTENT "#!/bin/sh\nexec '${CMAKE_CROSSCOMPILING_EMULATOR}' '$<TARGET_FILE:${target}>' \"$@\"\n"
            FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endif()
endfunction()

frusta_add_launcher(frusta-cli bin/frusta)
foreach(program draco-tent load-image)
    frusta_add_launcher(${program} tests/bin/${program})
endforeach()
frusta_add_pytest(windows)
