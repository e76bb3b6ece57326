foreach(subject context parallel quota)
    frusta_add_test(base-${subject} SOURCES ${subject}_test.c)
endforeach()
