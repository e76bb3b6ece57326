add_library(frusta-test-support STATIC gltf_light.c picture.c ray_cast.c shape.c showroom.c stage.c)
frusta_set_options(frusta-test-support)
target_include_directories(frusta-test-support PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(frusta-test-support PUBLIC frusta PkgConfig::CMOCKA)
