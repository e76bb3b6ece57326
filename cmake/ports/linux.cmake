# See ../Port.cmake.
set(FRUSTA_LIBM m)
set(FRUSTA_OWN_FOLDER $ORIGIN)
set(FRUSTA_LINK_WHOLE LINKER:--no-undefined)
set(FRUSTA_LINK_SPARINGLY LINKER:--as-needed)
set(FRUSTA_EXPORTS_SUFFIX .map)

function(frusta_link_exports target list)
    # Calls within a library go straight to its own functions, as they do in a static link.
    target_link_options(${target} PRIVATE LINKER:--version-script=${list} LINKER:-Bsymbolic-functions)
endfunction()

function(frusta_find_soname variable library)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
    string(REGEX MATCH "SONAME +([^\n ]+)" line "${headers}")
    set(${variable} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()
