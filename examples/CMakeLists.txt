if(NOT TARGET frusta-io)
    return()
endif()

add_executable(render-model render_model.c)
add_executable(demo-shell demo/light.c demo/main.c demo/obj.c demo/paint.c demo/shape.c)

foreach(example render-model demo-shell)
    frusta_set_options(${example})
    target_link_libraries(${example} PRIVATE frusta-io)
endforeach()
