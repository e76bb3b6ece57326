target_sources(frusta PRIVATE bins.c clip.c cluster_cull.c geometry.c plan.c rasterizer.c texture.c triangle_order.c)
frusta_add_kernels(raster
    kernels/bin.c kernels/bound.c kernels/cover.c kernels/cover_large.c kernels/interpolate.c kernels/mipmap.c
    kernels/project.c kernels/sample.c kernels/shade.c kernels/store.c kernels/table.c kernels/ties.c kernels/tile.c)
