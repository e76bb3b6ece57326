# What is built with a sanitizer cannot be linked as users would.
if(TARGET frusta-usage AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    frusta_add_pytest(packages)
endif()
