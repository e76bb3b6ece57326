// Tangents as MikkTSpace defines them (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008), which is what
// normal maps are baked against: the direction of rising u on each triangle, laid flat on the vertex's normal, weighted
// by the corner's angle and summed over a group of corners.
//
// Vertices that agree in position, normal and UV are twins, and count as one. A group is the corners at one such vertex
// whose triangles have the same handedness and are joined by edges around it.
//
// Where MikkTSpace finds no tangent it gives +X, whatever the normal. Here the corner takes another group's at its
// vertex, or failing that any direction across its normal.
#include "math/angle.h"
#include "math/double.h"
#include "scene/blocks.h"
#include "scene/half_edges.h"
#include "scene/soup.h"

#include <string.h>

#define SHORT_BLOCK 2048 // triangles or vertices, since each takes several square roots
#define NO_GROUP 0       // its sum stays zero

// In the image v runs down, and a normal map's green points up.
enum {
    UPRIGHT,
    MIRRORED,
    EITHER_HAND
};

typedef struct triangle_facts {
    // If not, it has no area, and starts no group. It may still join one, and so link the triangles on its two sides.
    bool has_tangent;
    uint8_t hand; // with no tangent, that of the first group to reach it
} triangle_facts;

typedef struct corner_group {
    fr_vec3 sum;
    uint32_t hand;
} corner_group;

typedef struct grouped_vertex {
    uint32_t original, group;
} grouped_vertex;

typedef struct solver {
    const fr_context *context;
    fr_soup *soup;
    const fr_vec3 *positions, *normals;
    const fr_vec2 *uvs;
    uint32_t *indices;
    uint32_t corner_count, vertex_count;
    fr_welding twins;
    triangle_facts *triangles;
    fr_vec3 *shares;    // each corner's tangent times its weight
    uint32_t *group_of; // each corner
    uint32_t group_count;
    corner_group *groups;
    FR_ARRAY(grouped_vertex) vertices; // of the result

    // Of the step that is running.
    fr_keys attribute;
    uint32_t (*pairs)[FR_MAX_KEY_WORDS]; // each vertex's class so far, and its value of that
    uint32_t *points;                    // each corner's class of twins, for finding neighbours
    uint32_t *opposites;                 // each half-edge's
    uint32_t *originals;
    fr_vec4 *tangents;
} solver;

static bool is_zero(fr_vec3 v) {
    return fr_dvec3_is_zero(fr_dvec3_from(v));
}

static fr_dvec3 laid_flat(fr_dvec3 v, fr_dvec3 normal) {
    return fr_dvec3_add_scaled(v, normal, -fr_dvec3_dot(v, normal));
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
        const double du[] = {(double)uv[1].x - uv[0].x, (double)uv[2].x - uv[1].x};
        const double dv[] = {(double)uv[1].y - uv[0].y, (double)uv[2].y - uv[1].y};
        const double area = du[0] * dv[1] - du[1] * dv[0];
        const fr_dvec3 along_u =
            fr_dvec3_scale(fr_dvec3_add_scaled(fr_dvec3_scale(edges[0], dv[1]), edges[1], -dv[0]), area);
        const fr_dvec3 along_v = fr_dvec3_add_scaled(fr_dvec3_scale(edges[0], du[1]), edges[1], -du[0]);
        const bool is_collapsed =
            fr_dvec3_is_zero(edges[0]) || fr_dvec3_is_zero(edges[1]) || fr_dvec3_is_zero(edges[2]);
        const bool has_tangent =
            !is_collapsed && fr_dvec3_is_finite(along_u) && !fr_dvec3_is_zero(along_u) && !fr_dvec3_is_zero(along_v);
        const uint8_t hand = area > 0 ? MIRRORED : UPRIGHT;
        self->triangles[first / 3] = (triangle_facts){has_tangent, has_tangent ? hand : EITHER_HAND};
        for (size_t i = 0; i < 3; i++) {
            const fr_dvec3 normal = fr_dvec3_from(self->normals[corners[i]]);
            const fr_dvec3 out = laid_flat(edges[i], normal);
            const fr_dvec3 in = laid_flat(edges[(i + 2) % 3], normal);
            const double angle =
                fr_phasor_angle((fr_phasor){-fr_dvec3_dot(out, in), fr_dvec3_length(fr_dvec3_cross(out, in))});
            const fr_dvec3 tangent = has_tangent ? fr_dvec3_normalize(laid_flat(along_u, normal)) : (fr_dvec3){0};
            self->shares[first + i] = fr_vec3_from(fr_dvec3_scale(tangent, angle));
            // A triangle with two corners in one place is nobody's neighbour, as if all three were at one point.
            self->points[first + i] = is_collapsed ? 0 : self->twins.class_of[corners[i]];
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

// False if the corner is in a group already, or is of the other hand.
static bool try_to_join(const solver *self, uint32_t corner, uint32_t group, uint8_t hand) {
    triangle_facts *triangle = &self->triangles[corner / 3];
    if (self->group_of[corner] != NO_GROUP || (triangle->hand != hand && triangle->hand != EITHER_HAND)) {
        return false;
    }
    triangle->hand = hand;
    self->group_of[corner] = group;
    return true;
}

// Walks around the seed's vertex from triangle to triangle, one way and then the other.
static void grow_group(const solver *self, uint32_t seed, uint32_t group) {
    const uint8_t hand = self->triangles[seed / 3].hand;
    self->group_of[seed] = group;
    uint32_t edge = self->opposites[seed];
    while (edge != FR_NO_INDEX && try_to_join(self, fr_next_corner(edge), group, hand)) {
        edge = self->opposites[fr_next_corner(edge)];
    }
    edge = self->opposites[fr_previous_corner(seed)];
    while (edge != FR_NO_INDEX && try_to_join(self, edge, group, hand)) {
        edge = self->opposites[fr_previous_corner(edge)];
    }
}

static bool measure_and_find_neighbours(solver *self) {
    self->triangles = fr_alloc_to_fill(self->context, self->corner_count / 3, sizeof *self->triangles);
    self->shares = fr_alloc_to_fill(self->context, self->corner_count, sizeof *self->shares);
    self->points = fr_alloc_to_fill(self->context, self->corner_count, sizeof *self->points);
    if (self->triangles && self->shares && self->points) {
        fr_for_blocks_of(self->context, SHORT_BLOCK, self->corner_count / 3, measure_triangles, self);
        self->opposites =
            fr_opposite_half_edges(self->context, self->points, self->corner_count, self->twins.class_count);
    }
    fr_free(self->context, self->points);
    return self->opposites != NULL;
}

// In the order of the corners, since that decides the hand of a triangle with no tangent.
static bool find_groups(solver *self) {
    self->group_of = fr_alloc_zeroed(self->context, self->corner_count, sizeof *self->group_of);
    self->group_count = NO_GROUP + 1;
    for (uint32_t corner = 0; self->group_of && corner < self->corner_count; corner++) {
        if (self->group_of[corner] == NO_GROUP && self->triangles[corner / 3].has_tangent) {
            grow_group(self, corner, self->group_count++);
        }
    }
    fr_free(self->context, self->opposites);
    return self->group_of != NULL;
}

// A corner that no group reached takes that of the first corner at its vertex that has one.
static bool lend_groups(const solver *self) {
    uint32_t *first_groups = fr_alloc_zeroed(self->context, self->twins.class_count, sizeof *first_groups);
    if (!first_groups) {
        return false;
    }
    for (uint32_t corner = 0; corner < self->corner_count; corner++) {
        uint32_t *first = &first_groups[self->twins.class_of[self->indices[corner]]];
        *first = *first == NO_GROUP ? self->group_of[corner] : *first;
    }
    for (uint32_t corner = 0; corner < self->corner_count; corner++) {
        if (self->group_of[corner] == NO_GROUP) {
            self->group_of[corner] = first_groups[self->twins.class_of[self->indices[corner]]];
        }
    }
    fr_free(self->context, first_groups);
    return true;
}

static bool sum_groups(solver *self) {
    self->groups = fr_alloc_zeroed(self->context, self->group_count, sizeof *self->groups);
    if (!self->groups) {
        return false;
    }
    bool all_have_tangents = true;
    for (uint32_t first = 0; first < self->corner_count; first += 3) {
        const triangle_facts triangle = self->triangles[first / 3];
        all_have_tangents = all_have_tangents && triangle.has_tangent;
        for (uint32_t corner = first; triangle.has_tangent && corner < first + 3; corner++) {
            corner_group *group = &self->groups[self->group_of[corner]];
            *group = (corner_group){fr_vec3_add(group->sum, self->shares[corner]), triangle.hand};
        }
    }
    return all_have_tangents || lend_groups(self);
}

// A vertex stays with the group of its first corner. Each corner of another group gets a new vertex, for now its own.
static bool split_vertices(solver *self) {
    if (!FR_RESERVE(self->context, self->vertices, fr_with_room_to_split(self->vertex_count))) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < self->vertex_count; vertex++) {
        self->vertices.items[vertex] = (grouped_vertex){FR_NO_INDEX, NO_GROUP};
    }
    self->vertices.count = self->vertex_count;
    for (uint32_t corner = 0; corner < self->corner_count; corner++) {
        const grouped_vertex wanted = {self->indices[corner], self->group_of[corner]};
        grouped_vertex *kept = &self->vertices.items[wanted.original];
        if (kept->original == FR_NO_INDEX) {
            *kept = wanted;
        } else if (kept->group != wanted.group) {
            self->indices[corner] = (uint32_t)self->vertices.count;
            if (!FR_PUSH(self->context, self->vertices, wanted)) {
                return false;
            }
        }
    }
    return true;
}

// Keeps one of the new vertices that have the same original and group.
static bool merge_new_vertices(solver *self) {
    if (self->vertices.count == self->vertex_count) {
        return true;
    }
    grouped_vertex *added = self->vertices.items + self->vertex_count;
    const fr_keys keys = fr_keys_of_values(added, sizeof *added, self->vertices.count - self->vertex_count);
    fr_welding same = {0};
    const bool welded = fr_weld(self->context, &keys, &same);
    if (welded) {
        for (uint32_t i = 0; i < same.class_count; i++) {
            added[i] = added[same.first_of[i]];
        }
        self->vertices.count = (size_t)self->vertex_count + same.class_count;
        for (uint32_t corner = 0; corner < self->corner_count; corner++) {
            if (self->indices[corner] >= self->vertex_count) {
                self->indices[corner] = self->vertex_count + same.class_of[self->indices[corner] - self->vertex_count];
            }
        }
    }
    fr_welding_release(self->context, &same);
    return welded;
}

static fr_vec4 finish_tangent(fr_vec3 sum, fr_vec3 normal, uint32_t hand) {
    const fr_dvec3 unit =
        is_zero(sum) ? fr_basis_front(fr_dvec3_from(normal)).right : fr_dvec3_normalize(fr_dvec3_from(sum));
    return (fr_vec4){(float)unit.x, (float)unit.y, (float)unit.z, hand == UPRIGHT ? 1 : -1};
}

static void finish_vertices(void *user, fr_block block) {
    const solver *self = user;
    for (size_t i = block.begin; i < block.end; i++) {
        const grouped_vertex vertex = self->vertices.items[i];
        const corner_group group = self->groups[vertex.group];
        self->tangents[i] = finish_tangent(group.sum, self->normals[vertex.original], group.hand);
        self->originals[i] = vertex.original;
    }
}

static bool write_vertices(solver *self) {
    const uint32_t count = (uint32_t)self->vertices.count;
    self->tangents = fr_alloc_to_fill(self->context, count, sizeof *self->tangents);
    self->originals = fr_alloc_to_fill(self->context, count, sizeof *self->originals);
    bool written = self->tangents && self->originals;
    fr_for_blocks_of(self->context, SHORT_BLOCK, written ? count : 0, finish_vertices, self);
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
        .corner_count = (uint32_t)soup->corner_count,
        .vertex_count = positions->count,
    };
    const bool summed = tell_twins_apart(&self, self.positions, sizeof(fr_vec3)) &&
                        tell_twins_apart(&self, self.normals, sizeof(fr_vec3)) &&
                        tell_twins_apart(&self, uvs, sizeof(fr_vec2)) && measure_and_find_neighbours(&self) &&
                        find_groups(&self) && sum_groups(&self);
    fr_welding_release(context, &self.twins);
    fr_free(context, self.triangles);
    fr_free(context, self.shares);
    const bool made = summed && split_vertices(&self) && merge_new_vertices(&self) && write_vertices(&self);
    fr_free(context, self.group_of);
    fr_free(context, self.groups);
    fr_free(context, self.vertices.items);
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
