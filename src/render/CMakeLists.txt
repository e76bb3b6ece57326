target_sources(frusta PRIVATE devices.c guard.c masks.c render.c repair.c rounds.c submissions.c views.c)
