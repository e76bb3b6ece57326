# The record is of a whole build, on a 64-bit machine. A sanitizer would add nothing to this test.
if(TARGET frusta-view AND TARGET frusta-usage AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    frusta_add_pytest(api)
endif()
