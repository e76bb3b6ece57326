target_sources(frusta PRIVATE
    bins.c check.c clip.c clipped_area.c derive.c effect.c geometry.c layers.c lens.c plan.c primitive_list.c
    rasterizer.c texture.c texture_gutter.c triangle_order.c)
frusta_add_kernels(raster
    kernels/bin.c kernels/blend.c kernels/cluster_bounds.c kernels/composite.c kernels/cover.c
    kernels/cover_large.c kernels/cull.c kernels/effect.c
    kernels/fetch.c kernels/gather.c kernels/interpolate.c kernels/mipmap.c kernels/ordered.c kernels/project.c
    kernels/sample.c kernels/shade.c kernels/spans.c kernels/table.c kernels/targets.c kernels/ties.c kernels/tile.c
    kernels/queue.c kernels/tone_map.c
    kernels/lens/bin.c kernels/lens/cover.c kernels/lens/interpolate.c kernels/lens/rays.c kernels/lens/stamps.c)
