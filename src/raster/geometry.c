// A cluster ends where a Morton cell does. That takes 14% more clusters, whose bounds cover a third of the area. A k-d
// tree's bounds are a tenth smaller still, but make the first frame much slower.
#include "raster/geometry.h"

#include "base/context.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "raster/kernels.h"
#include "raster/triangle_order.h"

#include <string.h>

#define CACHE_BITS 12
#define LIKELY_TRIANGLES 96  // about the most that a surface has on a cluster's vertices
#define TRIANGLES_A_SPLIT 10 // that a cluster drops, to end on a Morton cell twice as large
#define LOOK_AHEAD 64        // triangles, whose corners may lie anywhere in the caller's list

// Which triangles and vertices a cluster has, before the vertices' values are copied.
typedef struct cluster_layout {
    uint32_t first_triangle;
    uint16_t triangle_count, vertex_count;
    uint32_t sources[FR_CLUSTER_VERTICES + 3]; // the caller's vertex for each lane, and room for one triangle too many
} cluster_layout;

typedef struct run {
    FR_ARRAY(cluster_layout) layouts;
    uint32_t first_cluster;
    bool out_of_memory;
} run;

typedef struct builder {
    fr_primitive_list list;
    fr_geometry *geometry;
    run *runs;
    uint8_t *splits; // as fr_order_triangles gives them
} builder;

// ---- Partitioning ---------------------------------------------------------------------------------------------------

// A direct-mapped cache from the caller's vertices to a cluster's lanes. A collision costs only a repeated vertex.
// Each cluster's `first_lane` is past the last one's lanes, so stale entries miss and the cache is never cleared.
typedef struct vertex_cache {
    uint64_t *slots; // high half: the vertex's hash, which is one-to-one; low half: `first_lane` plus its lane
    uint64_t first_lane, lane_count;
} vertex_cache;

// Free of branches, because whether a vertex is new cannot be predicted.
static inline uint32_t find_or_add(vertex_cache *cache, cluster_layout *cluster, uint32_t vertex) {
    const uint64_t tag = vertex * (UINT64_C(0x9e3779b1) << 32) + cache->first_lane;
    uint64_t *slot = &cache->slots[tag >> (64 - CACHE_BITS)];
    const uint64_t earlier = *slot - tag;
    const uint64_t lane = FR_MIN(earlier, cache->lane_count);
    cache->lane_count += earlier >= cache->lane_count;
    cluster->sources[lane] = vertex;
    *slot = tag + lane;
    return (uint32_t)lane;
}

// A cluster that crossed from one of the curve's large cells into another would have bounds several times as wide, so
// it gives up some triangles to end where a larger cell does. Returns a count from 1 to `most`.
static inline uint32_t best_end(const uint8_t *splits, uint32_t most) {
    uint32_t best = 0;
    for (uint32_t count = 1; count <= most; count++) {
        best = FR_MAX(best, (splits[count] * TRIANGLES_A_SPLIT + count) << 8 | count);
    }
    return best & 0xff;
}

// Packs the triangles from `first` on, up to the best end that fits.
static void lay_out_cluster(const builder *b, vertex_cache cache, size_t first, size_t end, cluster_layout *cluster) {
    const uint32_t *corners = b->list.corners;
    const uint32_t *primitive_ids = b->geometry->primitive_ids + first;
    int32_t *triangles = b->geometry->triangles + first;
    const uint8_t *splits = b->splits + first;
    const size_t most = end - first <= FR_CLUSTER_TRIANGLES ? end - first : best_end(splits, LIKELY_TRIANGLES);
    const uint32_t *ahead = primitive_ids + FR_MIN(LOOK_AHEAD, end - first - most);
    uint8_t vertex_counts[FR_CLUSTER_TRIANGLES + 1] = {0};
    uint32_t number = 0;
    for (; number < most; number++) {
        __builtin_prefetch(corners + (size_t)3 * ahead[number] + 1);
        const uint32_t *vertices = corners + (size_t)3 * primitive_ids[number];
        uint32_t lanes[3];
        for (int corner = 0; corner < 3; corner++) {
            lanes[corner] = find_or_add(&cache, cluster, vertices[corner]);
        }
        if (cache.lane_count > FR_CLUSTER_VERTICES) {
            break;
        }
        triangles[number] = FR_PACK_TRIANGLE(lanes[0], lanes[1], lanes[2], number);
        vertex_counts[number + 1] = (uint8_t)cache.lane_count;
    }
    if (number < most) {
        number = best_end(splits, number);
    }
    const uint32_t vertex_count = vertex_counts[number];
    for (size_t i = 0; b->list.topology != FR_TRIANGLE_LIST && i < number; i++) {
        triangles[i] |= fr_middle_corner_came_last(&b->list, primitive_ids[i]) ? FR_MIDDLE_CORNER_CAME_LAST : 0;
    }
    for (uint32_t lane = vertex_count; lane < FR_CLUSTER_VERTICES; lane++) {
        cluster->sources[lane] = cluster->sources[0];
    }
    cluster->first_triangle = (uint32_t)first;
    cluster->triangle_count = (uint16_t)number;
    cluster->vertex_count = (uint16_t)vertex_count;
}

static void partition_run(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const builder *b = user;
    const size_t end = FR_MIN((index + 1) * FR_TRIANGLE_RUN, b->list.count);
    uint64_t slots[1 << CACHE_BITS] = {0};
    vertex_cache cache = {.slots = slots};
    size_t first = index * FR_TRIANGLE_RUN;
    run own = {0};
    own.out_of_memory = !FR_RESERVE(b->geometry->context, own.layouts, 1 + (end - first) / FR_CLUSTER_VERTICES);
    while (first < end && !own.out_of_memory) {
        own.out_of_memory = !FR_PUSH(b->geometry->context, own.layouts, (cluster_layout){0});
        if (own.out_of_memory) {
            break;
        }
        cluster_layout *cluster = &own.layouts.items[own.layouts.count - 1];
        cache.first_lane += FR_COUNT_OF(cluster->sources);
        lay_out_cluster(b, cache, first, end, cluster);
        first += cluster->triangle_count;
    }
    b->runs[index] = own;
}

// ---- Filling --------------------------------------------------------------------------------------------------------

static void copy_bytes(fr_attribute attribute, const uint32_t *sources, fr_lanes *components) {
    const float one = attribute.type == FR_COMPONENT_UNORM8 ? 255.0F : 1.0F;
    for (uint32_t component = 0; component < attribute.components; component++) {
        for (size_t lane = 0; lane < FR_CLUSTER_VERTICES; lane++) {
            const uint8_t *values = fr_attribute_of(&attribute, sources[lane]);
            components[component][lane] = (float)values[component] / one;
        }
    }
}

// A cluster's vertices may lie anywhere in the caller's arrays.
static void prefetch_vertices(const fr_primitive_list *list, const cluster_layout *cluster) {
    for (size_t a = 0; a < list->attribute_count; a++) {
        for (size_t lane = 0; lane < cluster->vertex_count; lane++) {
            fr_prefetch(fr_attribute_of(&list->attributes[a], cluster->sources[lane]), 1);
        }
    }
}

static void fill_run(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const builder *b = user;
    const run *own = &b->runs[index];
    fr_geometry *geometry = b->geometry;
    const fr_raster_kernels *kernels = fr_raster_kernels_for(geometry->context);
    for (size_t i = 0; i < own->layouts.count; i++) {
        const cluster_layout *from = &own->layouts.items[i];
        if (i + 1 < own->layouts.count) {
            prefetch_vertices(&b->list, from + 1);
        }
        const size_t number = own->first_cluster + i;
        fr_lanes *components = geometry->vertices + number * geometry->component_count;
        for (size_t a = 0; a < b->list.attribute_count; a++) {
            const fr_attribute attribute = b->list.attributes[a];
            (attribute.type == FR_COMPONENT_FLOAT ? kernels->copy_floats : copy_bytes)(attribute, from->sources,
                                                                                       components);
            components += attribute.components;
        }
        fr_cluster *cluster = &geometry->clusters[number];
        *cluster = (fr_cluster){
            .first_triangle = from->first_triangle,
            .triangle_count = from->triangle_count,
            .vertex_count = from->vertex_count,
        };
        const fr_lanes *positions = fr_cluster_vertices(geometry, number);
        if (geometry->has_positions) {
            kernels->bound_cluster(cluster, geometry->triangles + from->first_triangle, positions, !b->list.two_sided);
        }
    }
}

static fr_geometry describe(fr_context *context, const fr_primitive_list *list) {
    fr_geometry geometry = {
        .context = context,
        .corner_count = fr_corners_in(list->topology),
        .has_positions = list->has_positions,
    };
    for (size_t i = 0; i < list->attribute_count; i++) {
        const fr_attribute *attribute = &list->attributes[i];
        if (!geometry.roles[attribute->role].count) {
            geometry.roles[attribute->role].first = geometry.component_count;
            geometry.roles[attribute->role].count = attribute->components;
        }
        geometry.component_count += attribute->components;
    }
    return geometry;
}

static bool build(fr_context *context, builder *b) {
    fr_geometry *geometry = b->geometry;
    const size_t run_count = fr_divide_up(b->list.count, FR_TRIANGLE_RUN);
    b->runs = fr_alloc_zeroed(context, run_count, sizeof *b->runs);
    geometry->triangles = fr_alloc_to_fill(context, b->list.count + FR_CLUSTER_TRIANGLES, sizeof *geometry->triangles);
    geometry->primitive_ids =
        fr_alloc_to_fill(context, b->list.count + FR_CLUSTER_TRIANGLES, sizeof *geometry->primitive_ids);
    b->splits = fr_alloc(context, b->list.count, sizeof *b->splits);
    if (!b->runs || !geometry->triangles || !geometry->primitive_ids || !b->splits ||
        !fr_order_triangles(context, &b->list, geometry->primitive_ids, b->splits)) {
        return false;
    }
    memset(geometry->triangles + b->list.count, 0, FR_CLUSTER_TRIANGLES * sizeof *geometry->triangles);
    memset(geometry->primitive_ids + b->list.count, 0, FR_CLUSTER_TRIANGLES * sizeof *geometry->primitive_ids);
    fr_parallel_for(context, run_count, partition_run, b);

    for (run *next = b->runs; next < b->runs + run_count; next++) {
        if (next->out_of_memory) {
            return false;
        }
        next->first_cluster = geometry->cluster_count;
        geometry->cluster_count += (uint32_t)next->layouts.count;
    }
    geometry->clusters = fr_alloc(context, geometry->cluster_count, sizeof *geometry->clusters);
    geometry->vertices =
        fr_alloc_to_fill(context, geometry->cluster_count, geometry->component_count * sizeof(fr_lanes));
    if (!geometry->clusters || !geometry->vertices) {
        return false;
    }
    fr_parallel_for(context, run_count, fill_run, b);
    return true;
}

fr_status fr_geometry_create(fr_context *context, const fr_geometry_desc *desc, fr_geometry **geometry,
                             fr_error *error) {
    FR_REQUIRE(error, geometry);
    *geometry = NULL;
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, desc);
    builder b = {0};
    FR_TRY(fr_list_primitives(context, desc, &b.list, error));
    b.geometry = fr_alloc(context, 1, sizeof *b.geometry);
    if (b.geometry) {
        *b.geometry = describe(context, &b.list);
    }
    const bool built = b.geometry && build(context, &b);
    for (size_t i = 0; b.runs && i < fr_divide_up(b.list.count, FR_TRIANGLE_RUN); i++) {
        fr_free(context, b.runs[i].layouts.items);
    }
    fr_free(context, b.runs);
    fr_free(context, b.splits);
    fr_free(context, b.list.own_corners);
    if (!built) {
        fr_geometry_destroy(b.geometry);
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    *geometry = b.geometry;
    return FR_OK;
}

void fr_geometry_destroy(fr_geometry *geometry) {
    if (geometry) {
        fr_free(geometry->context, geometry->clusters);
        fr_free(geometry->context, geometry->triangles);
        fr_free(geometry->context, geometry->primitive_ids);
        fr_free(geometry->context, geometry->vertices);
        fr_free(geometry->context, geometry);
    }
}
