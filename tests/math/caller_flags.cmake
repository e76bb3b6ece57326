# Inline functions take other paths under other flags, so some tests are built again as such callers.
function(frusta_add_caller_test subject caller)
    frusta_add_test(math-${subject}-${caller} SOURCES ${subject}_test.c)
    target_compile_options(test-math-${subject}-${caller} PRIVATE ${ARGN})
endfunction()

frusta_add_test(math-steady SOURCES steady_test.c)

include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx2\"); }" FRUSTA_HAS_avx2)
if(FRUSTA_HAS_avx2)
    frusta_add_caller_test(inline avx2 -mavx2)
    frusta_add_caller_test(steady fused -mavx2 -mfma -ffp-contract=fast)
    frusta_add_caller_test(steady reordered -mavx2 -mfma -funsafe-math-optimizations -ffp-contract=fast)
endif()
