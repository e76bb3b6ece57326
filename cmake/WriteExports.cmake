# cmake -DHEADERS=... -DPUBLIC=VERSION [-DPRIVATE=VERSION] -DOUTPUT=... -P WriteExports.cmake
# Lists for the linker what HEADERS mark FR_API or FR_FOR_IO: as a module definition if OUTPUT is a .def, and otherwise
# as a version script, in which the first are PUBLIC and the second PRIVATE.
cmake_minimum_required(VERSION 3.21)

foreach(header IN LISTS HEADERS)
    file(READ ${header} text)
    foreach(mark FR_API FR_FOR_IO)
        string(REGEX MATCHALL "\n${mark} [^(;]+" declarations "${text}")
        list(TRANSFORM declarations REPLACE ".*(fr_[a-z0-9_]+)$" "\\1")
        list(APPEND ${mark} ${declarations})
    endforeach()
endforeach()

if(OUTPUT MATCHES "\\.def$")
    string(JOIN "\n    " names ${FR_API} ${FR_FOR_IO})
    file(WRITE ${OUTPUT} "EXPORTS\n    ${names}\n")
    return()
endif()
string(JOIN ";\n    " names ${FR_API})
file(WRITE ${OUTPUT} "${PUBLIC} {\nglobal:\n    ${names};\nlocal:\n    *;\n};\n")
if(FR_FOR_IO)
    string(JOIN ";\n    " names ${FR_FOR_IO})
    file(APPEND ${OUTPUT} "${PRIVATE} {\nglobal:\n    ${names};\n};\n")
endif()
