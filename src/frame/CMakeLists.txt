target_sources(frusta PRIVATE empty.c frame.c view.c)
