frusta_add_test(math-double SOURCES double_test.c LIBRARIES frusta-test-support)
frusta_add_test(math-scalar SOURCES scalar_test.c)

# Built from the layer's sources instead of the library, so it stops linking if the layer comes to need more than libm.
file(GLOB math_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/math/*.c)
frusta_add_test(math-camera SOURCES camera_test.c ${math_sources} ${PROJECT_SOURCE_DIR}/src/base/error.c)
set_target_properties(test-math-camera PROPERTIES LINK_LIBRARIES "PkgConfig::CMOCKA;m")
target_include_directories(test-math-camera PRIVATE ${PROJECT_SOURCE_DIR}/include)
