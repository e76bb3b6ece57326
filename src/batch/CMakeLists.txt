target_sources(frusta PRIVATE batch.c)
frusta_add_kernels(batch kernels/cull.c kernels/multiply.c kernels/transform.c)
