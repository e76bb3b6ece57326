foreach(subject fill_rule ordered pass primitives sampling)
    frusta_add_test(raster-${subject} SOURCES ${subject}_test.c rig.c LIBRARIES frusta-test-support)
endforeach()
