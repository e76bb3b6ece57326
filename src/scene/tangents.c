// Tangents as Mikkelsen defines them ("Simulation of Wrinkled Surfaces Revisited", 2008), which is what normal maps are
// baked against: the direction of rising u on each triangle, laid flat on the vertex's normal and weighted by the
// corner's angle, summed over the corners that agree in position, normal, UV and handedness.
//
// His MikkTSpace sums only the corners that edges join around the vertex, and has its own rules for triangles with no
// area. Elsewhere the two agree.
#include "math/angle.h"
#include "math/double.h"
#include "scene/blocks.h"
#include "scene/soup.h"

#include <string.h>

#define SHORT_BLOCK 2048 // triangles or vertices, since each takes several square roots

// In the image v runs down, and a normal map's green points up.
enum {
    UPRIGHT,
    MIRRORED,
    HANDS
};

typedef struct corner_share {
    fr_vec3 tangent; // times its weight; zero if the triangle has no area in the image
    uint32_t hand;
} corner_share;

typedef struct solver {
    const fr_context *context;
    fr_soup *soup;
    const fr_vec3 *positions, *normals;
    const fr_vec2 *uvs;
    uint32_t *indices;
    uint32_t vertex_count;
    fr_welding twins; // vertices that agree in position, normal and UV
    corner_share *shares;
    fr_vec3 (*sums)[HANDS];      // each class of twins'
    uint32_t (*vertices)[HANDS]; // each vertex's: what it becomes for a corner of that hand, or FR_NO_INDEX

    // Of the step that is running.
    fr_keys attribute;
    uint32_t (*pairs)[FR_MAX_KEY_WORDS]; // each vertex's class so far, and its value of that
    fr_vec4 *tangents;
    uint32_t *originals;
} solver;

static bool is_zero(fr_vec3 v) {
    return fr_dvec3_is_zero(fr_dvec3_from(v));
}

static fr_dvec3 laid_flat(fr_dvec3 v, fr_dvec3 normal) {
    return fr_dvec3_normalize(fr_dvec3_add_scaled(v, normal, -fr_dvec3_dot(v, normal)));
}

static void measure_triangles(void *user, fr_block block) {
    const solver *self = user;
    for (size_t first = 3 * block.begin; first < 3 * block.end; first += 3) {
        const uint32_t *corners = self->indices + first;
        fr_dvec3 edges[3];
        for (size_t i = 0; i < 3; i++) {
            edges[i] = fr_dvec3_sub(fr_dvec3_from(self->positions[corners[(i + 1) % 3]]),
                                    fr_dvec3_from(self->positions[corners[i]]));
        }
        const fr_vec2 uv[] = {self->uvs[corners[0]], self->uvs[corners[1]], self->uvs[corners[2]]};
        const double dv[] = {(double)uv[1].y - uv[0].y, (double)uv[2].y - uv[1].y};
        const double area = ((double)uv[1].x - uv[0].x) * dv[1] - ((double)uv[2].x - uv[1].x) * dv[0];
        const fr_dvec3 along_u =
            fr_dvec3_scale(fr_dvec3_add_scaled(fr_dvec3_scale(edges[0], dv[1]), edges[1], -dv[0]), area);
        const bool is_usable = area != 0 && fr_dvec3_is_finite(along_u);
        for (size_t i = 0; i < 3; i++) {
            const fr_dvec3 normal = fr_dvec3_from(self->normals[corners[i]]);
            const fr_dvec3 out = laid_flat(edges[i], normal);
            const fr_dvec3 in = laid_flat(edges[(i + 2) % 3], normal);
            const double angle =
                fr_phasor_angle((fr_phasor){-fr_dvec3_dot(out, in), fr_dvec3_length(fr_dvec3_cross(out, in))});
            const fr_dvec3 tangent = is_usable ? fr_dvec3_scale(laid_flat(along_u, normal), angle) : (fr_dvec3){0};
            self->shares[first + i] = (corner_share){fr_vec3_from(tangent), area > 0 ? MIRRORED : UPRIGHT};
        }
    }
}

static void make_pairs(void *user, fr_block block) {
    const solver *self = user;
    for (size_t i = block.begin; i < block.end; i++) {
        self->pairs[i][0] = self->twins.class_of ? self->twins.class_of[i] : 0;
        for (size_t word = 0; word < self->attribute.width; word++) {
            memcpy(&self->pairs[i][1 + word], self->attribute.columns[word] + i * self->attribute.stride,
                   sizeof(uint32_t));
        }
    }
}

// Splits the classes of twins by one more attribute.
static bool tell_twins_apart(solver *self, const void *values, size_t value_size) {
    self->attribute = fr_keys_of_values(values, value_size, self->vertex_count);
    self->pairs = fr_alloc_zeroed(self->context, self->vertex_count, sizeof *self->pairs);
    if (!self->pairs) {
        return false;
    }
    fr_for_blocks(self->context, self->vertex_count, make_pairs, self);
    fr_welding_release(self->context, &self->twins);
    const fr_keys keys = fr_keys_of_values(self->pairs, sizeof *self->pairs, self->vertex_count);
    const bool welded = fr_weld(self->context, &keys, &self->twins);
    fr_free(self->context, self->pairs);
    return welded;
}

// Returns the new count of vertices. A corner with no say joins whichever hand its twins have.
static uint32_t sum_and_split(const solver *self) {
    for (size_t corner = 0; corner < self->soup->corner_count; corner++) {
        fr_vec3 *sum = &self->sums[self->twins.class_of[self->indices[corner]]][self->shares[corner].hand];
        *sum = fr_vec3_add(*sum, self->shares[corner].tangent);
    }
    memset(self->vertices, 0xff, self->vertex_count * sizeof *self->vertices);
    uint32_t count = self->vertex_count;
    for (size_t corner = 0; corner < self->soup->corner_count; corner++) {
        const uint32_t vertex = self->indices[corner];
        const fr_vec3 *sums = self->sums[self->twins.class_of[vertex]];
        uint32_t hand = self->shares[corner].hand;
        hand = is_zero(sums[hand]) && !is_zero(sums[!hand]) ? !hand : hand;
        uint32_t *becomes = self->vertices[vertex];
        if (becomes[hand] == FR_NO_INDEX) {
            becomes[hand] = becomes[!hand] == FR_NO_INDEX ? vertex : count++;
        }
        self->indices[corner] = becomes[hand];
    }
    return count;
}

static fr_vec4 finish_tangent(fr_vec3 sum, fr_vec3 normal, uint32_t hand) {
    const fr_dvec3 unit =
        is_zero(sum) ? fr_basis_front(fr_dvec3_from(normal)).right : fr_dvec3_normalize(fr_dvec3_from(sum));
    return (fr_vec4){(float)unit.x, (float)unit.y, (float)unit.z, hand == UPRIGHT ? 1 : -1};
}

static void finish_vertices(void *user, fr_block block) {
    const solver *self = user;
    for (uint32_t vertex = (uint32_t)block.begin; vertex < block.end; vertex++) {
        for (uint32_t hand = UPRIGHT; hand < HANDS; hand++) {
            const uint32_t made = self->vertices[vertex][hand];
            if (made != FR_NO_INDEX) {
                self->tangents[made] =
                    finish_tangent(self->sums[self->twins.class_of[vertex]][hand], self->normals[vertex], hand);
                self->originals[made] = vertex;
            }
        }
    }
}

static bool write_vertices(solver *self, uint32_t count) {
    self->tangents = fr_alloc_to_fill(self->context, count, sizeof *self->tangents);
    self->originals = fr_alloc_to_fill(self->context, count, sizeof *self->originals);
    bool written = self->tangents && self->originals;
    fr_for_blocks_of(self->context, SHORT_BLOCK, written ? self->vertex_count : 0, finish_vertices, self);
    written = written &&
              (count == self->vertex_count || fr_soup_pick_vertices(self->context, self->soup, self->originals, count));
    self->soup->attributes[FR_TANGENT] = (fr_soup_attribute){.values = self->tangents, .count = count};
    fr_free(self->context, self->originals);
    return written;
}

static bool compute_tangents(const fr_context *context, fr_soup *soup, const fr_vec2 *uvs) {
    const fr_soup_attribute *positions = &soup->attributes[FR_POSITION];
    solver self = {
        .context = context,
        .soup = soup,
        .positions = positions->values,
        .normals = soup->attributes[FR_NORMAL].values,
        .uvs = uvs,
        .indices = positions->indices,
        .vertex_count = positions->count,
        .shares = fr_alloc_to_fill(context, soup->corner_count, sizeof(corner_share)),
        .sums = fr_alloc_zeroed(context, positions->count, sizeof(fr_vec3[HANDS])),
        .vertices = fr_alloc(context, positions->count, sizeof(uint32_t[HANDS])),
    };
    bool made = self.shares && self.sums && self.vertices && tell_twins_apart(&self, self.positions, sizeof(fr_vec3)) &&
                tell_twins_apart(&self, self.normals, sizeof(fr_vec3)) && tell_twins_apart(&self, uvs, sizeof(fr_vec2));
    if (made) {
        fr_for_blocks_of(context, SHORT_BLOCK, fr_primitive_count(soup), measure_triangles, &self);
        made = write_vertices(&self, sum_and_split(&self));
    }
    fr_welding_release(context, &self.twins);
    fr_free(context, self.shares);
    fr_free(context, self.sums);
    fr_free(context, self.vertices);
    return made;
}

// For anisotropy on a mesh with no UVs: circles about its Y axis, as a lathe would leave them.
static bool turn_tangents(const fr_context *context, fr_soup *soup) {
    const uint32_t count = soup->attributes[FR_POSITION].count;
    const fr_vec3 *normals = soup->attributes[FR_NORMAL].values;
    fr_vec4 *tangents = fr_alloc_to_fill(context, count, sizeof *tangents);
    for (size_t i = 0; tangents && i < count; i++) {
        tangents[i] = finish_tangent((fr_vec3){normals[i].z, 0, -normals[i].x}, normals[i], UPRIGHT);
    }
    soup->attributes[FR_TANGENT] = (fr_soup_attribute){.values = tangents, .count = count};
    return tangents != NULL;
}

// False if any is zero or not finite.
static bool normalize_given(fr_vec4 *tangents, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const fr_dvec3 given = {tangents[i].x, tangents[i].y, tangents[i].z};
        if (fr_dvec3_is_zero(given) || !fr_dvec3_is_finite(given)) {
            return false;
        }
        const fr_vec3 unit = fr_vec3_from(fr_dvec3_normalize(given));
        tangents[i] = (fr_vec4){unit.x, unit.y, unit.z, tangents[i].w < 0 ? -1 : 1};
    }
    return true;
}

bool fr_complete_tangents(const fr_context *context, fr_soup *soup, const fr_material *material) {
    fr_soup_attribute *attributes = soup->attributes;
    if (attributes[FR_TANGENT].values &&
        normalize_given(attributes[FR_TANGENT].values, attributes[FR_POSITION].count)) {
        return true;
    }
    fr_free(context, attributes[FR_TANGENT].values);
    attributes[FR_TANGENT] = (fr_soup_attribute){0};
    const fr_material_map *map = fr_map_needing_tangents(material);
    if (!map || soup->primitive != FR_TRIANGLES) {
        return true;
    }
    if (!attributes[FR_UV].values) {
        return material->desc.anisotropy == 0 || turn_tangents(context, soup);
    }
    const bool takes_second = map->second_uvs && attributes[FR_SECOND_UV].values;
    return compute_tangents(context, soup, attributes[takes_second ? FR_SECOND_UV : FR_UV].values);
}
