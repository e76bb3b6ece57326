# A project that takes the importers as a browser's build would: with no image codec and no threads.
cmake_minimum_required(VERSION 3.21)
project(ImportersAlone C)

foreach(part CODECS THREADS DRACO VULKAN)
    set(FRUSTA_USE_${part} OFF)
endforeach()
set(FRUSTA_PORTABLE_ONLY ON)
add_subdirectory(../../.. frusta)

# Every object is linked, so that one which needs a codec cannot go unnoticed.
add_executable(load-each-format load_each_format.c)
target_link_libraries(load-each-format PRIVATE -Wl,--whole-archive Frusta::importers -Wl,--no-whole-archive)

enable_testing()
add_test(NAME formats COMMAND load-each-format)
add_test(NAME symbols COMMAND ${CMAKE_NM} $<TARGET_FILE:load-each-format> $<TARGET_FILE:frusta>)
set_tests_properties(symbols PROPERTIES PASS_REGULAR_EXPRESSION "T fr_scene_load_memory"
    FAIL_REGULAR_EXPRESSION " (pthread_|thrd_|png_|jpeg_|WebP|stbi_|inflate|deflate)")
