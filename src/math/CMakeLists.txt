target_sources(frusta PRIVATE scalar.c)
