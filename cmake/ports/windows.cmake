# See ../Port.cmake. A DLL is looked for beside what loads it, and must always resolve its symbols.
if(NOT MINGW)
    message(FATAL_ERROR "Frusta's sources need MinGW-w64. With MSVC, link the libraries that docs/install.md describes.")
endif()
set(FRUSTA_EXPORTS_SUFFIX .def)

function(frusta_link_exports target list)
    # CMake passes on a .def that is among the sources.
endfunction()

# An import library names its DLL. That is put beside the programs, and installed with them.
function(frusta_find_soname variable library)
    execute_process(COMMAND ${CMAKE_DLLTOOL} --identify ${library} OUTPUT_VARIABLE name OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(${variable} ${name} PARENT_SCOPE)
    cmake_path(GET library PARENT_PATH folder)
    if(name AND EXISTS ${folder}/../bin/${name})
        file(COPY ${folder}/../bin/${name} DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
        set_property(GLOBAL APPEND PROPERTY FRUSTA_OPTIONAL_DLLS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
    endif()
endfunction()
