# Programs that each read some formats with a large library, and give libfrusta-io a GLB. They lie beside `frusta`.
include(CheckLanguage)
check_language(CXX)
if(NOT TARGET frusta-io OR NOT FRUSTA_OS STREQUAL linux OR NOT FRUSTA_USE_CONVERTERS OR NOT CMAKE_CXX_COMPILER)
    return()
endif()
enable_language(CXX)

add_library(frusta-converter-host STATIC glb.c host.c)
frusta_set_options(frusta-converter-host)
target_include_directories(frusta-converter-host PUBLIC .)
target_link_libraries(frusta-converter-host PUBLIC PkgConfig::FRUSTA_JANSSON m)

add_custom_target(frusta-converters)
add_dependencies(frusta-cli frusta-converters)

function(frusta_add_converter name)
    add_executable(${name} ${ARGN})
    frusta_set_options(${name})
    # Linked as C, like the other programs, so that it gets the C flags' sanitizers. CMake adds the C++ runtime.
    set_target_properties(${name} PROPERTIES CXX_STANDARD 17 INSTALL_RPATH_USE_LINK_PATH ON LINKER_LANGUAGE C)
    target_link_libraries(${name} PRIVATE frusta-converter-host)
    add_dependencies(frusta-converters ${name})
    if(FRUSTA_INSTALL)
        install(TARGETS ${name})
    endif()
endfunction()

add_subdirectory(assimp)
add_subdirectory(cad)
