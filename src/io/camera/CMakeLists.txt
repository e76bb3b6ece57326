target_sources(frusta-io PRIVATE colmap.c colmap_file.c frusta_json.c nerf.c shot_json.c shot_list.c shot_load.c)
