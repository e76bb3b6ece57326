frusta_add_test(scene-framing SOURCES framing_test.c LIBRARIES frusta-test-support)
