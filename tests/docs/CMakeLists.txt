# Builds and runs the C examples of docs/PAGE.md, and compiles every name of the API that the page mentions.
function(frusta_add_page_test page header)
    set(markdown ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${page}_test.c)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page_to_test.cmake)
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DPAGE=${markdown} -DHEADER=${header} -DOUTPUT=${source} -P ${script}
        DEPENDS ${markdown} ${script}
        VERBATIM)
    frusta_add_test(docs-${page} SOURCES ${source})
endfunction()

frusta_add_page_test(conventions frusta/math.h)
frusta_add_page_test(porting frusta/render.h)
frusta_add_page_test(pipeline frusta/raster.h)
frusta_add_page_test(explain frusta/explain.h)
