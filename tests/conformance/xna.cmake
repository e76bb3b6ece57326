if(TARGET frusta-io)
    frusta_add_test(conformance-xna SOURCES xna_test.c xna_scene.c ../raster/rig.c
        LIBRARIES xna-effects frusta-io frusta-test-support LABELS conformance)
endif()
