# cmake -DHEADERS=... -DPUBLIC=VERSION [-DPRIVATE=VERSION] -DOUTPUT=... -P WriteVersionScript.cmake
# Writes a linker's version script. The FR_API symbols of HEADERS are PUBLIC, and any other visible ones PRIVATE.
cmake_minimum_required(VERSION 3.21)

set(names "")
foreach(header IN LISTS HEADERS)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nFR_API [^(;]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
        # One function, or a list of constants.
        string(REGEX MATCHALL "fr_[a-z0-9_]+(,|$)" declared "${declaration}")
        foreach(name IN LISTS declared)
            string(REPLACE , "" name ${name})
            string(APPEND names "    ${name};\n")
        endforeach()
    endforeach()
endforeach()

file(WRITE ${OUTPUT} "${PUBLIC} {\nglobal:\n${names}local:\n    *;\n};\n")
if(PRIVATE)
    file(APPEND ${OUTPUT} "${PRIVATE} {\nglobal:\n    fr_*;\n};\n")
endif()
