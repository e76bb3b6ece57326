target_sources(frusta PRIVATE cpu.c draws.c maps.c meshes.c passes.c surface.c)
frusta_add_kernels(cpu
    shaders/ambient.c shaders/direct.c shaders/inputs.c shaders/measure.c shaders/pbr.c shaders/scenery.c
    shaders/shadow.c shaders/simple.c shaders/table.c shaders/tone_map.c)
