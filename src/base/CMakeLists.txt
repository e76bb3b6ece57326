target_sources(frusta PRIVATE cancel.c context.c error.c image.c isa.c limits.c memory.c os.c parallel.c
    simd/lane_tables.c tasks.c warning.c)
