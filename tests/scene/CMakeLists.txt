frusta_add_test(scene-framing SOURCES framing_test.c LIBRARIES frusta-test-support)
frusta_add_test(scene-building SOURCES building_test.c)
frusta_add_test(scene-normals SOURCES normals_test.c LIBRARIES frusta-test-support)
frusta_add_test(scene-environment SOURCES environment_test.c)
