target_sources(frusta PRIVATE batches.c casters.c check.c clouds.c color_passes.c empty.c floor.c glass.c ground.c
    image_passes.c images.c lights.c maps.c overlay.c pass_list.c plan.c rounds.c shadows.c sky_samples.c view.c)
