// A ray passes inside an edge when their triple product is positive. With the corners in homogeneous pixel coordinates
// the ray through (x, y) is just (x, y, 1), for either kind of camera, and corners behind the eye need no care.
#include "support/ray_cast.h"

#include <stdlib.h>

typedef struct cast_triangle {
    fr_dvec3 edges[3]; // opposite each corner; a dot product with the ray is the distance inside, in pixels
    fr_dvec3 weight_a_pixel;
    fr_dvec3 distances;
    fr_dvec3 corners[3];
    fr_dvec3 normal; // of the front
    bool front_facing, seen;
    const prop *owner;
    const uint32_t *indices;
} cast_triangle;

double srgb_decode(double encoded) {
    const double value = encoded / 255;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double srgb_encode(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(fmin(linear, 1), 1 / 2.4) - 0.055);
}

fr_dvec3 srgb_decode_hex(uint32_t rgb) {
    return (fr_dvec3){srgb_decode(rgb >> 16 & 255), srgb_decode(rgb >> 8 & 255), srgb_decode(rgb & 255)};
}

static fr_dvec3 blend(const fr_dvec3 values[3], fr_dvec3 weights) {
    return fr_basis_to_world((fr_basis){values[0], values[1], values[2]}, weights);
}

static fr_dvec3 multiply(fr_dvec3 a, fr_dvec3 b) {
    return (fr_dvec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

// ---- Setting up -----------------------------------------------------------------------------------------------------

static fr_dvec3 image_of_axis(const prop *owner, size_t axis) {
    const double *m = &owner->transform.m[4 * (axis % 3)];
    return (fr_dvec3){m[0], m[1], m[2]};
}

static double determinant(const prop *owner) {
    return fr_dvec3_dot(image_of_axis(owner, 0), fr_dvec3_cross(image_of_axis(owner, 1), image_of_axis(owner, 2)));
}

// By the inverse transpose.
static fr_dvec3 world_normal(const prop *owner, fr_dvec3 normal) {
    fr_dvec3 cofactors[3];
    for (size_t axis = 0; axis < 3; axis++) {
        cofactors[axis] = fr_dvec3_cross(image_of_axis(owner, axis + 1), image_of_axis(owner, axis + 2));
    }
    return fr_dvec3_normalize(fr_dvec3_divide(blend(cofactors, normal), determinant(owner)));
}

static fr_dvec3 towards_eye(const ray_caster *caster, fr_dvec3 point) {
    const fr_camera *camera = &caster->desc.camera;
    return camera->ortho_height > 0 ? caster->axes.back : fr_dvec3_normalize(fr_dvec3_sub(camera->eye, point));
}

// False for a triangle seen exactly edge on.
static bool set_up_edges(cast_triangle *triangle, const fr_dvec3 projected[3]) {
    const double volume = fr_dvec3_dot(projected[0], fr_dvec3_cross(projected[1], projected[2]));
    double weights[3];
    for (int k = 0; k < 3; k++) {
        const fr_dvec3 edge = fr_dvec3_cross(projected[(k + 1) % 3], projected[(k + 2) % 3]);
        // An edge in the plane of the eye is infinitely far away in the picture.
        const double steepness = fmax(hypot(edge.x, edge.y), 1e-30 * fabs(edge.z));
        triangle->edges[k] = fr_dvec3_divide(edge, copysign(steepness, volume));
        weights[k] = steepness;
    }
    triangle->weight_a_pixel = (fr_dvec3){weights[0], weights[1], weights[2]};
    return volume != 0;
}

static void add_triangle(ray_caster *caster, const prop *owner, const uint32_t *indices, double width, double height) {
    cast_triangle triangle = {.owner = owner, .indices = indices};
    fr_dvec3 projected[3];
    double distances[3];
    for (int k = 0; k < 3; k++) {
        triangle.corners[k] = prop_world_position(owner, indices[k]);
        projected[k] = camera_project(&caster->desc.camera, triangle.corners[k], width, height);
        distances[k] = camera_distance_ahead(&caster->desc.camera, triangle.corners[k]);
    }
    triangle.distances = (fr_dvec3){distances[0], distances[1], distances[2]};
    const fr_dvec3 area = fr_dvec3_cross(fr_dvec3_sub(triangle.corners[1], triangle.corners[0]),
                                         fr_dvec3_sub(triangle.corners[2], triangle.corners[0]));
    triangle.normal = fr_dvec3_normalize(fr_dvec3_scale(area, determinant(owner)));
    triangle.front_facing = fr_dvec3_dot(triangle.normal, towards_eye(caster, triangle.corners[0])) > 0;
    const bool culls = caster->desc.culling == FR_CULLING_BACK || owner->material.one_sided;
    triangle.seen = set_up_edges(&triangle, projected) && (triangle.front_facing || !culls);
    caster->triangles[caster->triangle_count++] = triangle;
}

ray_caster ray_caster_create(const stage *set, const fr_render_desc *desc, uint32_t width, uint32_t height) {
    ray_caster caster = {.desc = *desc, .axes = camera_axes(&desc->camera)};
    for (size_t index = 0; index < set->prop_count; index++) {
        const prop *owner = &set->props[index];
        const size_t room = caster.triangle_count + owner->mesh.index_count / 3;
        caster.triangles = must_allocate(caster.triangles, room, sizeof(cast_triangle));
        for (uint32_t i = 0; i < owner->mesh.index_count; i += 3) {
            add_triangle(&caster, owner, &owner->mesh.indices[i], width, height);
        }
    }
    return caster;
}

void ray_caster_destroy(ray_caster *caster) {
    free(caster->triangles);
}

// ---- Casting --------------------------------------------------------------------------------------------------------

static fr_dvec3 pixels_inside(const cast_triangle *triangle, double x, double y) {
    const fr_dvec3 *edges = triangle->edges;
    return fr_basis_to_local((fr_basis){edges[0], edges[1], edges[2]}, (fr_dvec3){x, y, 1});
}

static fr_dvec3 weights_at(const cast_triangle *triangle, double x, double y) {
    const fr_dvec3 weights = multiply(pixels_inside(triangle, x, y), triangle->weight_a_pixel);
    return fr_dvec3_divide(weights, weights.x + weights.y + weights.z);
}

static double distance_at(const cast_triangle *triangle, double x, double y) {
    return fr_dvec3_dot(weights_at(triangle, x, y), triangle->distances);
}

// The loop that all the time goes to, so it calls nothing.
static bool comes_near(const cast_triangle *triangle, double x, double y) {
    for (const fr_dvec3 *edge = triangle->edges; edge != triangle->edges + 3; edge++) {
        if (edge->x * x + edge->y * y + edge->z < -RAY_DOUBT_PIXELS) {
            return false;
        }
    }
    return true;
}

// No triangle, if the planes clip it beyond doubt.
static ray_hit meet(const ray_caster *caster, const cast_triangle *triangle, double x, double y) {
    const fr_camera *camera = &caster->desc.camera;
    ray_hit hit = {.weights = weights_at(triangle, x, y), .distance = distance_at(triangle, x, y)};
    hit.distance_doubt = hypot(distance_at(triangle, x + RAY_DOUBT_PIXELS, y) - hit.distance,
                               distance_at(triangle, x, y + RAY_DOUBT_PIXELS) - hit.distance);
    hit.facing = fabs(fr_dvec3_dot(triangle->normal, towards_eye(caster, blend(triangle->corners, hit.weights))));

    const double far_distance = camera->far_distance > 0 ? camera->far_distance : INFINITY;
    const double within_planes = fmin(hit.distance - camera->near_distance, far_distance - hit.distance);
    const double plane_doubt = hit.distance_doubt + 1e-6 * fabs(hit.distance);
    const fr_dvec3 inside = pixels_inside(triangle, x, y);
    hit.triangle = within_planes < -plane_doubt ? NULL : triangle;
    hit.doubtful = within_planes < plane_doubt || fmin(inside.x, fmin(inside.y, inside.z)) < RAY_DOUBT_PIXELS;
    return hit;
}

static double least_distance(const ray_hit *hit) {
    return hit->triangle ? hit->distance * (1 - 1e-5) - hit->distance_doubt : INFINITY;
}

// A front face wins a tie, and snapping blurs what a tie is, so a back face has to clear its rivals by more.
static double greatest_distance(const ray_hit *hit) {
    return hit->triangle ? hit->distance + hit->distance_doubt * (hit->triangle->front_facing ? 1 : 2) : 0;
}

ray_hit ray_cast(const ray_caster *caster, double x, double y) {
    ray_hit nearest = {0};
    double rival_distance = INFINITY;
    for (size_t i = 0; i < caster->triangle_count; i++) {
        if (caster->triangles[i].seen && comes_near(&caster->triangles[i], x, y)) {
            const ray_hit hit = meet(caster, &caster->triangles[i], x, y);
            const bool wins = hit.triangle && (!nearest.triangle || hit.distance < nearest.distance);
            rival_distance = fmin(rival_distance, least_distance(wins ? &nearest : &hit));
            nearest = wins ? hit : nearest;
        }
    }
    nearest.doubtful = nearest.doubtful || rival_distance < greatest_distance(&nearest);
    return nearest;
}

ray_surface ray_surface_at(const ray_caster *caster, const ray_hit *hit) {
    const cast_triangle *triangle = hit->triangle;
    fr_dvec3 normals[3];
    for (int k = 0; k < 3; k++) {
        normals[k] = world_normal(triangle->owner, fr_dvec3_from(triangle->owner->mesh.normals[triangle->indices[k]]));
    }
    const double side = triangle->front_facing ? 1 : -1;
    const fr_dvec3 position = blend(triangle->corners, hit->weights);
    return (ray_surface){
        .owner = triangle->owner,
        .position = position,
        .to_eye = towards_eye(caster, position),
        .normal = fr_dvec3_normalize(fr_dvec3_scale(blend(normals, hit->weights), side)),
        .face_normal = fr_dvec3_scale(triangle->normal, side),
        .front_facing = triangle->front_facing,
    };
}

// Cramer's rule on start + t direction = a + u (b - a) + v (c - a).
static bool stops_ray(const cast_triangle *triangle, fr_dvec3 start, fr_dvec3 direction, double distance,
                      ray_stopper *stops) {
    const fr_dvec3 ab = fr_dvec3_sub(triangle->corners[1], triangle->corners[0]);
    const fr_dvec3 ac = fr_dvec3_sub(triangle->corners[2], triangle->corners[0]);
    const fr_dvec3 offset = fr_dvec3_sub(start, triangle->corners[0]);
    const fr_dvec3 area = fr_dvec3_cross(ab, ac);
    const fr_dvec3 swept = fr_dvec3_cross(offset, direction);
    const double volume = -fr_dvec3_dot(direction, area);
    const double t = fr_dvec3_dot(offset, area) / volume;
    const double u = fr_dvec3_dot(ac, swept) / volume;
    const double v = -fr_dvec3_dot(ab, swept) / volume;
    if (!(t > 0 && t < distance && u >= 0 && v >= 0 && u + v <= 1)) {
        return false;
    }
    fr_dvec3 uvs[3];
    for (int k = 0; k < 3; k++) {
        const fr_vec2 uv = triangle->owner->mesh.uvs[triangle->indices[k]];
        uvs[k] = (fr_dvec3){uv.x, uv.y, 0};
    }
    const fr_vec3 uv = fr_vec3_from(blend(uvs, (fr_dvec3){1 - u - v, u, v}));
    return stops(triangle->owner, (fr_vec2){uv.x, uv.y}, fr_dvec3_dot(direction, triangle->normal) > 0);
}

bool ray_is_blocked(const ray_caster *caster, const ray_hit *hit, fr_dvec3 direction, double distance,
                    ray_stopper *stops) {
    const fr_dvec3 start = blend(hit->triangle->corners, hit->weights);
    for (const cast_triangle *other = caster->triangles; other != caster->triangles + caster->triangle_count; other++) {
        if (other != hit->triangle && stops_ray(other, start, direction, distance, stops)) {
            return true;
        }
    }
    return false;
}

// ---- Shading --------------------------------------------------------------------------------------------------------

static size_t texel_index(double coordinate, double size, bool clamp) {
    return (size_t)(clamp ? fmin(fmax(coordinate, 0), size - 1) : coordinate - size * floor(coordinate / size));
}

static fr_dvec3 sample_bilinear(const fr_image *image, const fr_material_map *map, fr_dvec3 uv) {
    const fr_vec2 scale = map->uv_scale.x == 0 && map->uv_scale.y == 0 ? (fr_vec2){1, 1} : map->uv_scale;
    const double x = (uv.x * scale.x + map->uv_offset.x) * image->width - 0.5;
    const double y = (uv.y * scale.y + map->uv_offset.y) * image->height - 0.5;
    fr_dvec3 sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        const double column = floor(x) + (corner & 1);
        const double row = floor(y) + (corner >> 1);
        const size_t index = texel_index(row, image->height, map->address_v == FR_ADDRESS_CLAMP) * image->width +
                             texel_index(column, image->width, map->address_u == FR_ADDRESS_CLAMP);
        const uint8_t *texel = (const uint8_t *)image->pixels + 4 * index;
        const fr_dvec3 linear = {srgb_decode(texel[0]), srgb_decode(texel[1]), srgb_decode(texel[2])};
        sum = fr_dvec3_add_scaled(sum, linear, (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    return sum;
}

static fr_dvec3 base_color(const ray_caster *caster, const ray_hit *hit) {
    const prop *owner = hit->triangle->owner;
    if (!owner->has_material && !owner->vertex_colors) {
        return srgb_decode_hex(caster->desc.default_color ? caster->desc.default_color : 0xbcbcbc);
    }
    fr_dvec3 colors[3];
    fr_dvec3 uvs[3];
    for (int k = 0; k < 3; k++) {
        const fr_vec4 color = owner->mesh.colors[hit->triangle->indices[k]];
        const fr_vec2 uv = owner->mesh.uvs[hit->triangle->indices[k]];
        colors[k] = owner->vertex_colors ? (fr_dvec3){color.x, color.y, color.z} : (fr_dvec3){1, 1, 1};
        uvs[k] = (fr_dvec3){uv.x, uv.y, 0};
    }
    const fr_dvec3 tint = multiply(owner->color, blend(colors, hit->weights));
    if (!owner->texture.pixels) {
        return tint;
    }
    return multiply(tint, sample_bilinear(&owner->texture, &owner->map, blend(uvs, hit->weights)));
}

fr_dvec3 ray_shade(const ray_caster *caster, const ray_hit *hit) {
    const fr_dvec3 base = base_color(caster, hit);
    if (caster->desc.shading == FR_SHADING_UNLIT) {
        return base;
    }
    const ray_surface surface = ray_surface_at(caster, hit);
    const fr_dvec3 normal = surface.normal;
    const fr_dvec3 light = caster->axes.back;
    const fr_dvec3 halfway = fr_dvec3_normalize(fr_dvec3_add(light, surface.to_eye));
    const double diffuse = 0.15 + 0.85 * fmax(fr_dvec3_dot(normal, light), 0);
    const double specular = 0.2 * pow(fmax(fr_dvec3_dot(normal, halfway), 0), 32);
    return fr_dvec3_add_scaled((fr_dvec3){specular, specular, specular}, base, diffuse);
}

bool ray_shade_is_flat(const ray_caster *caster, const ray_hit *hit) {
    const prop *owner = hit->triangle->owner;
    bool flat = caster->desc.shading == FR_SHADING_UNLIT && !owner->texture.pixels;
    for (int k = 1; k < 3 && owner->vertex_colors; k++) {
        const fr_vec4 first = owner->mesh.colors[hit->triangle->indices[0]];
        const fr_vec4 other = owner->mesh.colors[hit->triangle->indices[k]];
        flat = flat && first.x == other.x && first.y == other.y && first.z == other.z;
    }
    return flat;
}
