add_executable(bench-explain EXCLUDE_FROM_ALL main.c)
frusta_set_options(bench-explain)
target_link_libraries(bench-explain PRIVATE frusta)
