# What goes with the programs and the libraries on Windows, in the archive and in the Python package.
get_property(dlls GLOBAL PROPERTY FRUSTA_OPTIONAL_DLLS)
if(TARGET frusta-exr)
    list(APPEND dlls $<TARGET_FILE:frusta-exr>)
endif()
install(FILES ${dlls} TYPE BIN)
install(FILES ${dlls} DESTINATION bin COMPONENT python EXCLUDE_FROM_ALL)

if(FRUSTA_WINDOWS_LIBRARIES)
    set(licences DIRECTORY ${FRUSTA_WINDOWS_LIBRARIES}/licences)
    set(not_shipped PATTERN cmocka EXCLUDE)
    install(${licences} DESTINATION ${doc_folder} ${not_shipped})
    install(${licences} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL ${not_shipped})
endif()
