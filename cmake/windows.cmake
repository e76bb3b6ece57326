# A toolchain file: Debian's MinGW-w64 for 64-bit Windows, with Wine to run what it builds.
# packaging/windows/libraries builds what Frusta links, and prints the folder that FRUSTA_WINDOWS_LIBRARIES must name.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix) # the other flavour's C++ has no std::mutex, which OpenEXR needs
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

set(FRUSTA_WINDOWS_LIBRARIES "$ENV{FRUSTA_WINDOWS_LIBRARIES}" CACHE PATH "What packaging/windows/libraries built")
set(CMAKE_FIND_ROOT_PATH ${FRUSTA_WINDOWS_LIBRARIES} /usr/x86_64-w64-mingw32)
set(CMAKE_PREFIX_PATH /)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${FRUSTA_WINDOWS_LIBRARIES}/lib/pkgconfig)
set(PKG_CONFIG_EXECUTABLE pkg-config --static CACHE STRING "")

# So that nothing needs a DLL of MinGW's beside it.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
    set(CMAKE_${kind}_LINKER_FLAGS_RELEASE_INIT -s)
endforeach()

cmake_path(SET CMAKE_CROSSCOMPILING_EMULATOR NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../scripts/wine)
