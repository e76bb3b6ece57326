# Frusta beside Mesa's OpenGL and Vulkan drivers.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
find_package(Vulkan 1.3 QUIET)
find_program(FRUSTA_GLSLANG NAMES glslangValidator glslang)
# Names Mesa to EGL's dispatcher, which would try a GPU's own driver first.
find_file(FRUSTA_MESA_EGL_VENDOR 50_mesa.json PATH_SUFFIXES share/glvnd/egl_vendor.d)
if(NOT (TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL AND TARGET Vulkan::Vulkan AND FRUSTA_GLSLANG
        AND FRUSTA_MESA_EGL_VENDOR))
    frusta_lacks_drivers("Mesa, EGL, OpenGL, Vulkan or glslang")
    return()
endif()

frusta_compare_with_drivers(drivers/mesa.c drivers/opengl.c drivers/vulkan.c drivers/vulkan_state.c)
target_compile_definitions(frusta-conformance PRIVATE MESA_EGL_VENDOR="${FRUSTA_MESA_EGL_VENDOR}")
target_include_directories(frusta-conformance SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(frusta-conformance PRIVATE OpenGL::OpenGL OpenGL::EGL Vulkan::Vulkan)
frusta_add_conformance_test(targets OpenGL::OpenGL)

# Makes NAME.h, which holds the SPIR-V as the array NAME.
function(frusta_conformance_shader name source)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
    add_custom_command(OUTPUT ${header}
        COMMAND ${FRUSTA_GLSLANG} --quiet ${ARGN} --vn ${name} -o ${header} ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source}
        DEPENDS shaders/${source} VERBATIM)
    target_sources(frusta-conformance PRIVATE ${header})
endfunction()

foreach(api opengl vulkan)
    set(client --client ${api}100)
    frusta_conformance_shader(${api}_vertex scene.vert ${client})
    frusta_conformance_shader(${api}_plain scene.frag ${client})
    frusta_conformance_shader(${api}_textured scene.frag ${client} -DTEXTURED)
endforeach()
