# FRUSTA_OS names the port: a folder in src/base/os, a file in src/cli/os, and a file in cmake/ports that sets
#   FRUSTA_LIBM             the math library, which the headers' inline functions call, if it is one of its own
#   FRUSTA_OWN_FOLDER       the run path that stands for a file's own folder, if there are run paths
#   FRUSTA_LINK_WHOLE       the linker's options with which a shared library must resolve every symbol
#   FRUSTA_LINK_SPARINGLY   those with which it does not load a library that it never calls
#   FRUSTA_EXPORTS_SUFFIX   the kind of list that WriteExports.cmake writes for it
# and defines frusta_link_exports(TARGET LIST) and frusta_find_soname(VARIABLE LIBRARY).
string(TOLOWER ${CMAKE_SYSTEM_NAME} FRUSTA_OS)
if(EMSCRIPTEN) # whose C library stands in for Linux's
    set(FRUSTA_OS linux)
endif()
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/ports/${FRUSTA_OS}.cmake)
    message(FATAL_ERROR "Frusta has no port to ${CMAKE_SYSTEM_NAME}. docs/releasing.md says what one takes.")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/ports/${FRUSTA_OS}.cmake)
