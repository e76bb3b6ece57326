# What setup.py puts in the wheel. It builds frusta-python-package, and installs two components: `python` in the
# package's folder, and `python-launcher` among the scripts.
option(FRUSTA_REQUIRE_PYTHON "Fail if the Python package cannot be built" OFF)
if(NOT TARGET frusta-io)
    if(FRUSTA_REQUIRE_PYTHON)
        include(MissingPackages.cmake)
    endif()
    return()
endif()

add_custom_target(frusta-python-package)
function(frusta_install_for_python target component folder)
    add_dependencies(frusta-python-package ${target})
    install(TARGETS ${target} DESTINATION ${folder} COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()

# Both libraries as the one shared object that ctypes loads.
add_library(frusta-python MODULE EXCLUDE_FROM_ALL)
set_target_properties(frusta-python PROPERTIES OUTPUT_NAME frusta BUILD_WITH_INSTALL_RPATH ON)
frusta_take_objects(frusta-python frusta frusta-io)
target_link_libraries(frusta-python PRIVATE frusta-io) # for what that links in turn
frusta_export(frusta-python ${FRUSTA_CORE_HEADERS} ${FRUSTA_IO_HEADERS})
if(FRUSTA_OWN_FOLDER)
    frusta_install_for_python(frusta-python python .)
else() # without run paths, it lies beside what it loads
    frusta_install_for_python(frusta-python python bin)
endif()

foreach(program frusta-cli frusta-convert-assimp frusta-convert-cad)
    if(TARGET ${program})
        frusta_install_for_python(${program} python bin)
    endif()
endforeach()

if(TARGET frusta-exr AND FRUSTA_OWN_FOLDER) # where the program looks for it. packaging/windows installs the DLLs
    get_target_property(module_path frusta-exr FRUSTA_PATH_FROM_PROGRAMS)
    cmake_path(SET module_path NORMALIZE ./bin/${module_path})
    cmake_path(GET module_path PARENT_PATH module_folder)
    frusta_install_for_python(frusta-exr python ./${module_folder})
    set_target_properties(frusta-python PROPERTIES
        FRUSTA_FINDS_EXR_MODULE ON INSTALL_RPATH ${FRUSTA_OWN_FOLDER}/${module_folder})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_executable(frusta-launcher launcher.c)
    frusta_set_options(frusta-launcher)
    target_compile_definitions(frusta-launcher PRIVATE FR_RELEASE="${PROJECT_VERSION}")
    set_target_properties(frusta-launcher PROPERTIES OUTPUT_NAME frusta RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    frusta_install_for_python(frusta-launcher python-launcher .)
endif()
