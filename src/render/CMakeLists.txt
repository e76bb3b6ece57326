target_sources(frusta PRIVATE render.c)
