frusta_add_test(math-double SOURCES double_test.c LIBRARIES frusta-test-support)
frusta_add_test(math-scalar SOURCES scalar_test.c LIBRARIES $<$<BOOL:${MINGW}>:quadmath>)

# Built from the layer's sources instead of the library, so it stops linking if the layer comes to need more than libm.
file(GLOB math_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/math/*.c)
frusta_add_test(math-camera SOURCES camera_test.c ${math_sources} ${PROJECT_SOURCE_DIR}/src/base/error.c)
set_target_properties(test-math-camera PROPERTIES LINK_LIBRARIES "PkgConfig::CMOCKA;m")
target_include_directories(test-math-camera PRIVATE ${PROJECT_SOURCE_DIR}/include)

foreach(subject determinism inline vector matrix quaternion euler transform facing)
    frusta_add_test(math-${subject} SOURCES ${subject}_test.c)
endforeach()
# Again, with the inline functions as a compiler without vector types gets them.
foreach(subject matrix quaternion transform)
    frusta_add_test(math-${subject}-plain SOURCES ${subject}_test.c)
    target_compile_definitions(test-math-${subject}-plain PRIVATE FR_DETAIL_PLAIN_C)
endforeach()

foreach(subject convention viewport frustum polygon shapes ray convert world_axes textbook direct3d vulkan_flipped)
    frusta_add_test(math-${subject} SOURCES ${subject}_test.c)
endforeach()
frusta_add_test(math-drawing SOURCES drawing_test.c ../raster/rig.c LIBRARIES frusta-test-support)

include(caller_flags.cmake)
include(xna.cmake)
add_subdirectory(peers)
