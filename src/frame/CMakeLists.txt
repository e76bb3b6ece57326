target_sources(frusta PRIVATE batches.c check.c empty.c floor.c frame.c lights.c maps.c passes.c scenery.c shadows.c sort.c view.c)
