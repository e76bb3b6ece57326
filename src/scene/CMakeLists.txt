target_sources(frusta PRIVATE camera.c framing.c hull.c)
