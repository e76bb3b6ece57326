target_sources(frusta PRIVATE convention.c matrix.c projection.c scalar.c view.c viewport.c)
