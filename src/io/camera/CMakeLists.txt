target_sources(frusta-io PRIVATE colmap.c colmap_file.c json.c list.c load.c nerf.c own.c)
