# Frusta beside Wine's Direct3D 11.
find_program(FRUSTA_XVFB_RUN xvfb-run)
if(NOT FRUSTA_XVFB_RUN)
    frusta_lacks_drivers(xvfb-run)
    return()
endif()

# Each test takes this as it is added.
list(PREPEND CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_SOURCE_DIR}/drivers/with_display)

frusta_compare_with_drivers(drivers/wine.c drivers/direct3d.c drivers/direct3d_device.c drivers/direct3d_state.c
    drivers/direct3d_subset.c)
target_link_libraries(frusta-conformance PRIVATE d3d11 d3dcompiler)
if(TARGET examples-common)
    frusta_add_conformance_test(example examples-common)
endif()
