target_sources(frusta-io PRIVATE colmap.c json.c list.c load.c nerf.c own.c)
