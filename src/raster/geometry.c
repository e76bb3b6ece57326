#include "raster/geometry.h"

#include "base/context.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "raster/kernels.h"
#include "raster/triangle_order.h"

#include <string.h>

#define SEEN_BITS 12

typedef struct builder {
    fr_primitive_list list;
    fr_geometry *geometry;
    uint32_t *first_clusters; // for each run of triangles; at first, its count of them
} builder;

// ---- Partitioning ---------------------------------------------------------------------------------------------------

// The vertices of the cluster being filled. `seen` is a hint that is checked before it is believed, so it is never
// cleared, and a collision costs only a repeated vertex.
typedef struct vertex_set {
    uint32_t vertices[FR_CLUSTER_VERTICES + 3];
    uint8_t seen[1 << SEEN_BITS];
} vertex_set;

// Free of branches, because whether a vertex is new cannot be predicted.
static uint32_t find_or_add(vertex_set *set, uint32_t *count, uint32_t vertex) {
    uint8_t *seen = &set->seen[vertex * 0x9e3779b1U >> (32 - SEEN_BITS)];
    const uint32_t hint = *seen;
    const uint32_t known = (uint32_t)(hint < *count) & (uint32_t)(set->vertices[hint] == vertex);
    const uint32_t place = *count + ((hint - *count) & -known);
    set->vertices[*count] = vertex;
    *count += 1 - known;
    *seen = (uint8_t)place;
    return place;
}

static size_t run_end(const builder *b, size_t run) {
    return FR_MIN((run + 1) * FR_TRIANGLE_RUN, b->list.count);
}

// Packs a run's triangles, filling each cluster in turn. A triangle numbered 0 marks where one begins.
static void partition_run(void *user, size_t run, uint32_t worker) {
    (void)worker;
    const builder *b = user;
    const fr_primitive_list list = b->list;
    const uint32_t *submissions = b->geometry->submissions;
    int32_t *triangles = b->geometry->triangles;
    const size_t end = run_end(b, run);
    vertex_set set = {0};
    uint32_t cluster_count = 0;
    for (size_t i = run * FR_TRIANGLE_RUN; i < end; cluster_count++) {
        uint32_t vertex_count = 0;
        for (uint32_t number = 0; number < FR_CLUSTER_TRIANGLES && i < end; number++, i++) {
            uint32_t corners[3];
            for (int corner = 0; corner < 3; corner++) {
                corners[corner] = find_or_add(&set, &vertex_count, fr_corner_vertex(&list, submissions[i], corner));
            }
            if (vertex_count > FR_CLUSTER_VERTICES) {
                break;
            }
            triangles[i] = FR_PACK_TRIANGLE(corners[0], corners[1], corners[2], number) |
                           (fr_middle_corner_came_last(&list, submissions[i]) ? FR_MIDDLE_CORNER_CAME_LAST : 0);
        }
    }
    b->first_clusters[run] = cluster_count;
}

// ---- Filling --------------------------------------------------------------------------------------------------------

// Measures the cluster that begins at `first`, and lists the caller's vertex for each of its lanes.
static fr_cluster trace_cluster(const builder *b, size_t first, size_t end, uint32_t sources[FR_CLUSTER_VERTICES]) {
    const fr_geometry *geometry = b->geometry;
    uint32_t last_lane = 0;
    size_t i = first;
    do {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t lane = fr_triangle_corner(geometry->triangles[i], corner);
            sources[lane] = fr_corner_vertex(&b->list, geometry->submissions[i], corner);
            last_lane = FR_MAX(last_lane, lane);
        }
        i++;
    } while (i < end && fr_triangle_number(geometry->triangles[i]) != 0);
    for (uint32_t lane = last_lane + 1; lane < FR_CLUSTER_VERTICES; lane++) {
        sources[lane] = sources[0];
    }
    return (fr_cluster){
        .first_triangle = (uint32_t)first,
        .triangle_count = (uint16_t)(i - first),
        .vertex_count = (uint16_t)(last_lane + 1),
    };
}

static float read_component(const fr_attribute *attribute, uint32_t vertex, uint32_t component) {
    const void *values = fr_attribute_of(attribute, vertex);
    if (attribute->type == FR_COMPONENT_FLOAT) {
        return ((const float *)values)[component];
    }
    return (float)((const uint8_t *)values)[component] / (attribute->type == FR_COMPONENT_UNORM8 ? 255.0F : 1.0F);
}

static void copy_vertices(const builder *b, const uint32_t sources[FR_CLUSTER_VERTICES], fr_lanes *components) {
    for (size_t i = 0; i < b->list.attribute_count; i++) {
        const fr_attribute attribute = b->list.attributes[i];
        for (uint32_t component = 0; component < attribute.components; component++, components++) {
            for (size_t lane = 0; lane < FR_CLUSTER_VERTICES; lane++) {
                (*components)[lane] = read_component(&attribute, sources[lane], component);
            }
        }
    }
}

static void fill_run(void *user, size_t run, uint32_t worker) {
    (void)worker;
    const builder *b = user;
    fr_geometry *geometry = b->geometry;
    const fr_raster_kernels *kernels = fr_raster_kernels_for(geometry->context);
    const size_t end = run_end(b, run);
    size_t index = b->first_clusters[run];
    for (size_t first = run * FR_TRIANGLE_RUN; first < end; index++) {
        uint32_t sources[FR_CLUSTER_VERTICES] = {0};
        fr_cluster *cluster = &geometry->clusters[index];
        *cluster = trace_cluster(b, first, end, sources);
        copy_vertices(b, sources, geometry->vertices + index * geometry->component_count);
        if (geometry->has_positions) {
            kernels->bound_cluster(cluster, geometry->triangles + first, fr_cluster_vertices(geometry, index));
        }
        first += cluster->triangle_count;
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
    b->first_clusters = fr_alloc(context, run_count, sizeof *b->first_clusters);
    geometry->triangles = fr_alloc(context, b->list.count + FR_CLUSTER_TRIANGLES, sizeof *geometry->triangles);
    geometry->submissions = fr_alloc(context, b->list.count, sizeof *geometry->submissions);
    if (!b->first_clusters || !geometry->triangles || !geometry->submissions ||
        !fr_order_triangles(context, &b->list, geometry->submissions)) {
        return false;
    }
    memset(geometry->triangles + b->list.count, 0, FR_CLUSTER_TRIANGLES * sizeof *geometry->triangles);
    fr_parallel_for(context, run_count, partition_run, b);

    for (size_t run = 0; run < run_count; run++) {
        const uint32_t count = b->first_clusters[run];
        b->first_clusters[run] = geometry->cluster_count;
        geometry->cluster_count += count;
    }
    geometry->clusters = fr_alloc(context, geometry->cluster_count, sizeof *geometry->clusters);
    geometry->vertices = fr_alloc(context, geometry->cluster_count, geometry->component_count * sizeof(fr_lanes));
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
    fr_free(context, b.first_clusters);
    fr_free(context, b.list.own_corners);
    if (!built) {
        fr_geometry_destroy(b.geometry);
        return FR_OUT_OF_MEMORY(error);
    }
    *geometry = b.geometry;
    return FR_OK;
}

void fr_geometry_destroy(fr_geometry *geometry) {
    if (geometry) {
        fr_free(geometry->context, geometry->clusters);
        fr_free(geometry->context, geometry->triangles);
        fr_free(geometry->context, geometry->submissions);
        fr_free(geometry->context, geometry->vertices);
        fr_free(geometry->context, geometry);
    }
}
