foreach(subject context fma parallel tasks)
    frusta_add_test(base-${subject} SOURCES ${subject}_test.c)
endforeach()

# On NEON where that is built, and otherwise portable. The definitions are x86's own.
frusta_add_test(base-simd SOURCES simd_test.c)
target_compile_options(test-base-simd PRIVATE "$<IF:$<BOOL:${FRUSTA_FLAGS_neon}>,${FRUSTA_FLAGS_neon},-DFR_LANES=4>")

if(FRUSTA_OS STREQUAL linux)
    frusta_add_test(base-quota SOURCES quota_test.c)
endif()
