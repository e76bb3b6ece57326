target_sources(frusta PRIVATE assets.c cpu.c)
frusta_add_kernels(cpu shaders.c)
