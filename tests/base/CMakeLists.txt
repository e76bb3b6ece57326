foreach(subject context fma parallel quota)
    frusta_add_test(base-${subject} SOURCES ${subject}_test.c)
endforeach()
