# Follows project() in a build whose libraries are shipped with it. They lie under FRUSTA_BUNDLE_FROM, and nothing is
# taken from the system.
set(roots static solved alone)
list(TRANSFORM roots PREPEND ${FRUSTA_BUNDLE_FROM}/)
set(CMAKE_PREFIX_PATH ${roots})
set(CMAKE_FIND_ROOT_PATH ${roots})
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(conda_libraries ${FRUSTA_BUNDLE_FROM}/solved/lib)

# What bundle.py puts before the name of each library, and of each of its symbols.
set(FRUSTA_BUNDLE_PREFIX frusta_)

# Each shared library that is loaded slows the start, so archives are linked where conda-forge has them.
set(pkgcfg_lib_FRUSTA_CODECS_png16 ${conda_libraries}/libpng16.a CACHE FILEPATH "")
set(pkgcfg_lib_FRUSTA_CODECS_z ${conda_libraries}/libz.a CACHE FILEPATH "")

function(frusta_link_for_bundle)
    target_compile_definitions(frusta-io PRIVATE FR_BUNDLE_PREFIX="${FRUSTA_BUNDLE_PREFIX}")

    # The C++ runtime is the slowest to load, and only Draco needs it here. The linker takes it from the first folder.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
        OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(COPY ${archive} DESTINATION ${PROJECT_BINARY_DIR}/runtime FOLLOW_SYMLINK_CHAIN)
    foreach(target frusta-cli frusta-view frusta-python frusta-io-shared)
        target_link_options(${target} PRIVATE -L${PROJECT_BINARY_DIR}/runtime -static-libgcc LINKER:--as-needed)
    endforeach()

    # These catch their libraries' exceptions, so they share those libraries' runtime.
    foreach(target frusta-exr frusta-convert-assimp frusta-convert-cad)
        target_link_options(${target} PRIVATE -L${conda_libraries} LINKER:-rpath-link,${conda_libraries})
    endforeach()
endfunction()
cmake_language(DEFER CALL frusta_link_for_bundle)
