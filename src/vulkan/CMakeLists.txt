target_sources(frusta PRIVATE absent.c)
