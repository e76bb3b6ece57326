# The shared libraries, and the names under which users link either kind.
set(FRUSTA_LIBRARIES "")

# Adds ARCHIVE-shared, made of that static library's objects, and the names Frusta::NAME and Frusta::NAME-static.
function(frusta_add_shared archive name)
    set(shared ${archive}-shared)
    add_library(${shared} SHARED)
    target_include_directories(${shared} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    frusta_take_objects(${shared} ${archive})
    set_target_properties(${shared} PROPERTIES
        OUTPUT_NAME ${archive} VERSION ${PROJECT_VERSION} SOVERSION ${FRUSTA_ABI} EXPORT_NAME ${name})
    set_target_properties(${shared} PROPERTIES RUNTIME_OUTPUT_NAME ${archive}-${FRUSTA_ABI}) # a DLL has no soname
    set_target_properties(${archive} PROPERTIES EXPORT_NAME ${name}-static)

    add_library(Frusta::${name}-static ALIAS ${archive})
    if(BUILD_SHARED_LIBS)
        add_library(Frusta::${name} ALIAS ${shared})
    else()
        add_library(Frusta::${name} ALIAS ${archive})
    endif()
    set(FRUSTA_LIBRARIES ${FRUSTA_LIBRARIES} ${archive} ${shared} PARENT_SCOPE)
endfunction()

frusta_add_shared(frusta frusta)
frusta_export(frusta-shared FOR_IO ${FRUSTA_CORE_HEADERS})
target_link_libraries(frusta-shared PUBLIC ${FRUSTA_LIBM} PRIVATE ${FRUSTA_THREADS} ${CMAKE_DL_LIBS})

if(TARGET frusta-io)
    frusta_add_shared(frusta-io io)
    frusta_export(frusta-io-shared ${FRUSTA_IO_HEADERS})
    get_target_property(codecs frusta-io FRUSTA_CODECS)
    target_link_libraries(frusta-io-shared PUBLIC frusta-shared PRIVATE ${codecs} ${CMAKE_DL_LIBS})
    set_property(TARGET frusta-io-shared APPEND PROPERTY INSTALL_RPATH ${FRUSTA_OWN_FOLDER}) # a program's path serves only itself
endif()

if(TARGET frusta-importers)
    add_library(Frusta::importers ALIAS frusta-importers)
endif()

if(TARGET frusta-exr AND FRUSTA_OWN_FOLDER) # without run paths, it lies beside what opens it
    list(APPEND FRUSTA_LIBRARIES frusta-exr)
    # The loader goes by the run path of the library that calls it.
    get_target_property(module_folder frusta-exr LIBRARY_OUTPUT_DIRECTORY)
    set_property(TARGET frusta-shared APPEND PROPERTY BUILD_RPATH ${module_folder})
    set_property(TARGET frusta-shared APPEND PROPERTY INSTALL_RPATH ${FRUSTA_OWN_FOLDER})

    # The programs name it by a path from their own folder, since a run path would be searched at every start.
    get_target_property(module_path frusta-exr FRUSTA_PATH_FROM_PROGRAMS)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/exr_module_path.c)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "const char fr_exr_module_path[] = \"@FRUSTA_OWN_FOLDER@/@module_path@\";\n")
    add_library(frusta-exr-path OBJECT EXCLUDE_FROM_ALL ${source})
    foreach(program frusta-cli frusta-view)
        if(TARGET ${program})
            target_sources(${program} PRIVATE $<TARGET_OBJECTS:frusta-exr-path>)
            set_target_properties(${program} PROPERTIES FRUSTA_FINDS_EXR_MODULE ON)
        endif()
    endforeach()
endif()
