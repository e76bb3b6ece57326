# What `cmake --install` installs, of whatever was built. No file holds the prefix, so the tree may be moved.
include(CMakePackageConfigHelpers)

if(FRUSTA_BUNDLE_PREFIX OR FRUSTA_WINDOWS_LIBRARIES) # whose codecs users cannot link the archive with
    list(REMOVE_ITEM FRUSTA_LIBRARIES frusta-io)
    set_property(TARGET frusta-io PROPERTY FRUSTA_STATIC_FLAGS "")
endif()
install(TARGETS ${FRUSTA_LIBRARIES} EXPORT Frusta
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/frusta TYPE INCLUDE)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/frusta)
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
foreach(program frusta-cli frusta-view)
    if(TARGET ${program})
        install(TARGETS ${program})
    endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Frusta)
install(EXPORT Frusta NAMESPACE Frusta:: FILE FrustaTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(packaging/FrustaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/FrustaConfig.cmake ${PROJECT_BINARY_DIR}/packaging/FrustaConfigVersion.cmake
    DESTINATION ${package_folder})

function(frusta_install_pkg_config name)
    configure_file(packaging/${name}.pc.in packaging/${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/packaging/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
frusta_install_pkg_config(frusta)
if(TARGET frusta-io)
    get_target_property(codec_flags frusta-io FRUSTA_STATIC_FLAGS)
    list(JOIN codec_flags " " codec_flags)
    frusta_install_pkg_config(frusta-io)
endif()

if(WIN32)
    add_subdirectory(packaging/windows)
elseif(TARGET frusta-cli)
    add_subdirectory(packaging)
endif()
