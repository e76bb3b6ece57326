# The module's name has the release's number, since what passes between it and libfrusta-io may change.
set(module_name frusta-exr-${PROJECT_VERSION})
set(module_file ${CMAKE_SHARED_MODULE_PREFIX}${module_name}${CMAKE_SHARED_MODULE_SUFFIX})
target_sources(frusta-io PRIVATE module_path.c read.c write.c)
target_compile_definitions(frusta-io PRIVATE FR_EXR_MODULE_PATH="${module_file}")

include(CheckLanguage)
check_language(CXX)
pkg_check_modules(FRUSTA_OPENEXR QUIET IMPORTED_TARGET OpenEXR>=3.1 zlib)
if(NOT CMAKE_CXX_COMPILER OR NOT FRUSTA_OPENEXR_FOUND)
    message(STATUS "Frusta: no OpenEXR or C++ compiler, so OpenEXR images are written but not read")
    return()
endif()
enable_language(CXX)

# It lies as far from the programs in the build tree as it does once installed.
set(programs_to_module .)
if(FRUSTA_OWN_FOLDER)
    file(RELATIVE_PATH programs_to_module ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
endif()
cmake_path(SET folder NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${programs_to_module})

add_library(frusta-exr MODULE chunks.cpp dwa.cpp entry_point.cpp headers.cpp picture.cpp)
frusta_set_options(frusta-exr)
set_target_properties(frusta-exr PROPERTIES
    OUTPUT_NAME ${module_name} EXPORT_NAME exr-module LIBRARY_OUTPUT_DIRECTORY ${folder}
    CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH_USE_LINK_PATH ON
    FRUSTA_PATH_FROM_PROGRAMS ${programs_to_module}/${module_file})
target_include_directories(frusta-exr PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(frusta-exr PRIVATE PkgConfig::FRUSTA_OPENEXR)
target_link_options(frusta-exr PRIVATE ${FRUSTA_LINK_SPARINGLY})
add_dependencies(frusta-io frusta-exr)
if(NOT FRUSTA_OWN_FOLDER)
    return()
endif()

# Whatever links the archive gets a run path to the module, unless it has the property FRUSTA_FINDS_EXR_MODULE.
set(build_path "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:FRUSTA_FINDS_EXR_MODULE>>>:LINKER:-rpath,${folder}>")
target_link_options(frusta-io INTERFACE
    $<BUILD_INTERFACE:${build_path}>
    $<INSTALL_INTERFACE:LINKER:-rpath,$<TARGET_FILE_DIR:Frusta::exr-module>>)
set_property(TARGET frusta-io APPEND PROPERTY FRUSTA_STATIC_FLAGS "-Wl,-rpath,\${libdir}")
