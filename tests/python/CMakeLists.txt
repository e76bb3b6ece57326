# Python cannot load a library that is built with a sanitizer.
if(TARGET frusta-python AND TARGET frusta-cli AND FRUSTA_PYTEST AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    set_target_properties(frusta-python PROPERTIES EXCLUDE_FROM_ALL FALSE)
    frusta_add_pytest(python)
    set_property(TEST python APPEND PROPERTY ENVIRONMENT "FRUSTA_HAS_VULKAN=$<BOOL:${FRUSTA_HAS_VULKAN}>")
endif()
