# The linker's --wrap lets a test stand between the library and a call that it cannot otherwise make fail.
frusta_add_test(process-threads SOURCES threads_test.c LIBRARIES frusta-test-support)
target_link_options(test-process-threads PRIVATE -Wl,--wrap=pthread_create)
frusta_add_test(process-paging SOURCES paging_test.c)
target_link_options(test-process-paging PRIVATE -Wl,--wrap=clock_gettime,--wrap=madvise)

if(TARGET frusta-io)
    frusta_add_test(process-cancel SOURCES cancel_test.c ../io/model/fixture.c LIBRARIES frusta-io frusta-test-support)
    target_link_options(test-process-cancel PRIVATE -Wl,--wrap=clock_gettime)
    frusta_add_test(process-memory SOURCES memory_test.c ../io/model/fixture.c LIBRARIES frusta-io)
    frusta_add_test(process-saving SOURCES saving_test.c ../io/model/fixture.c LIBRARIES frusta-io)
    target_link_options(test-process-saving PRIVATE -Wl,--wrap=fr_os_create_unnamed)
endif()
