target_sources(frusta PRIVATE cancel.c context.c error.c image.c isa.c limits.c memory.c parallel.c
    simd/lane_tables.c tasks.c warning.c)

# The port's other files are libfrusta-io's.
set(port os/${FRUSTA_OS})
target_sources(frusta PRIVATE ${port}/memory.c ${port}/process.c
    $<IF:$<BOOL:${FRUSTA_USE_THREADS}>,${CMAKE_CURRENT_SOURCE_DIR}/${port}/threads.c,${CMAKE_CURRENT_SOURCE_DIR}/os/no_threads.c>)
if(FRUSTA_OS STREQUAL linux)
    target_sources(frusta PRIVATE ${port}/cgroups.c)
elseif(MINGW)
    target_sources(frusta PRIVATE ${port}/fma.c)
endif()
