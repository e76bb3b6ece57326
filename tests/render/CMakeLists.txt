foreach(subject ambient color coverage depth determinism direct_light faces ids refusal renderer scenery shading shadow texture views)
    frusta_add_test(render-${subject} SOURCES ${subject}_test.c LIBRARIES frusta-test-support)
endforeach()
