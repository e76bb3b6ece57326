foreach(subject coverage depth determinism faces ids renderer shading texture)
    frusta_add_test(render-${subject} SOURCES ${subject}_test.c LIBRARIES frusta-test-support)
endforeach()
