# Frusta beside Mesa's OpenGL and Vulkan drivers.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
find_package(Vulkan 1.3 QUIET)
find_program(FRUSTA_GLSLANG NAMES glslangValidator glslang)
# Names Mesa to EGL's dispatcher, which would try a GPU's own driver first.
find_file(FRUSTA_MESA_EGL_VENDOR 50_mesa.json PATH_SUFFIXES share/glvnd/egl_vendor.d)
if(NOT (TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL AND TARGET Vulkan::Vulkan AND FRUSTA_GLSLANG
        AND FRUSTA_MESA_EGL_VENDOR))
    set(reason "no Mesa, EGL, OpenGL, Vulkan or glslang, so the comparisons with real drivers are left out")
    message(STATUS "Frusta: ${reason}")
    # This only reports, and it is a failure where every test must run.
    add_test(NAME conformance-drivers COMMAND sh -c "echo '${reason}'; test \"$CI\" = true && exit 1; exit 77")
    set_tests_properties(conformance-drivers PROPERTIES LABELS conformance SKIP_RETURN_CODE 77)
    return()
endif()

add_library(frusta-conformance STATIC api.c compare.c leeway.c seeded.c ../raster/rig.c
    drivers/frusta.c drivers/opengl.c drivers/vulkan.c drivers/vulkan_state.c)
frusta_set_options(frusta-conformance)
target_compile_definitions(frusta-conformance PRIVATE MESA_EGL_VENDOR="${FRUSTA_MESA_EGL_VENDOR}")
target_include_directories(frusta-conformance PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(frusta-conformance SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(frusta-conformance PUBLIC frusta PkgConfig::CMOCKA
    PRIVATE frusta-test-support OpenGL::OpenGL OpenGL::EGL Vulkan::Vulkan)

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

foreach(subject blend camera coverage depth lines shading stencil)
    frusta_add_test(conformance-${subject} SOURCES ${subject}_test.c LIBRARIES frusta-conformance LABELS conformance)
endforeach()
frusta_add_test(conformance-targets SOURCES targets_test.c LIBRARIES frusta-conformance OpenGL::OpenGL LABELS conformance)
