frusta_add_test(explain-library SOURCES library_test.c)
if(TARGET frusta-cli)
    frusta_add_pytest(explain)
endif()
