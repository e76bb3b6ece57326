#include "xna_scene.h"

#include "base/memory.h"
#include "xna_effects.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ROWS = 16,
    MOST_COLUMNS = 16,
    BONES = 4
};

// ---- Reading --------------------------------------------------------------------------------------------------------

void xna_scene_load(const char *path, xna_scene *scene) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    *scene = (xna_scene){0};
    for (struct xna_line line = {0}; fscanf(file, " %31[^=]=%127s", line.key, line.value) == 2;) {
        assert_true(scene->line_count < FR_COUNT_OF(scene->lines));
        scene->lines[scene->line_count++] = line;
    }
    assert_true(feof(file));
    assert_int_equal(fclose(file), 0);
}

// NULL if the key does not occur so often.
static const char *nth_value(xna_scene *scene, const char *key, size_t skipped) {
    for (struct xna_line *line = scene->lines; line < scene->lines + scene->line_count; line++) {
        if (strcmp(line->key, key) == 0 && skipped-- == 0) {
            line->read = true;
            return line->value;
        }
    }
    return NULL;
}

// The value's place among `names`, which end in NULL. The first is the default.
static int choice(xna_scene *scene, const char *key, const char *const *names) {
    const char *value = nth_value(scene, key, 0);
    for (int i = 0; names[i]; i++) {
        if (!value || strcmp(value, names[i]) == 0) {
            return i;
        }
    }
    fail_msg("%s=%s is unknown", key, value);
    return 0;
}

#define CHOICE(scene, key, ...) choice(scene, key, (const char *const[]){__VA_ARGS__, NULL})

static bool flag(xna_scene *scene, const char *key) {
    return CHOICE(scene, key, "false", "true");
}

// A row for each time that a key occurs, padded with zeros.
typedef struct table {
    float rows[MOST_ROWS][MOST_COLUMNS];
    uint32_t row_count;
} table;

static table table_of(xna_scene *scene, const char *key) {
    table result = {0};
    for (const char *text = NULL; (text = nth_value(scene, key, result.row_count)); result.row_count++) {
        assert_true(result.row_count < MOST_ROWS);
        for (size_t column = 0; *text; column++) {
            char *end = NULL;
            assert_true(column < MOST_COLUMNS);
            result.rows[result.row_count][column] = strtof(text, &end);
            assert_true(end > text);
            text = end + (*end == ',');
        }
    }
    return result;
}

static float number(xna_scene *scene, const char *key) {
    return table_of(scene, key).rows[0][0];
}

static fr_vec3 vector(xna_scene *scene, const char *key) {
    const table values = table_of(scene, key);
    return (fr_vec3){values.rows[0][0], values.rows[0][1], values.rows[0][2]};
}

typedef struct key {
    char text[32];
} key;

static key join(const char *owner, const char *property) {
    key joined;
    assert_in_range(snprintf(joined.text, sizeof joined.text, "%s%s", owner, property), 1, sizeof joined.text - 1);
    return joined;
}

// ---- Objects --------------------------------------------------------------------------------------------------------

// NULL if the scene has none of that name. A cube has the same picture on every face.
static fr_texture *create_texture(xna_scene *scene, const rig *r, const char *name, bool cube) {
    if (!flag(scene, name)) {
        return NULL;
    }
    const table texels = table_of(scene, join(name, "pixel").text);
    uint8_t bytes[MOST_ROWS][4];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i / 4][i % 4] = (uint8_t)texels.rows[i / 4][i % 4];
    }
    const fr_image image = {
        .pixels = bytes,
        .width = (uint32_t)number(scene, join(name, cube ? "size" : "width").text),
        .height = (uint32_t)number(scene, join(name, cube ? "size" : "height").text),
        .format = FR_FORMAT_RGBA8,
    };
    assert_int_equal(image.width * image.height, texels.row_count);
    const fr_image faces[6] = {image, image, image, image, image, image};
    fr_texture *texture = NULL;
    assert_ok(
        fr_texture_create(r->context, &(fr_texture_desc){faces, .cube = cube, .level_count = 1}, &texture, &error));
    return texture;
}

static fr_geometry *create_geometry(xna_scene *scene, const rig *r, fr_vec2 nudge) {
    enum {
        COLORED,
        TEXTURED,
        DUAL,
        LIT,
        SKINNED
    };
    const int format = CHOICE(scene, "vertexformat", "PositionColor", "PositionTexture", "PositionDualTexture",
                              "PositionNormalTexture", "PositionNormalTextureWeights");
    const size_t uv_column = format >= LIT ? 6 : 3;
    const table given = table_of(scene, "vertex");
    struct vertex {
        float position[3], normal[3], uv[2], second_uv[2], weights[BONES];
        uint8_t color[4], bones[BONES];
    } vertices[MOST_ROWS] = {0};
    for (size_t i = 0; i < given.row_count; i++) {
        const float *row = given.rows[i];
        vertices[i] = (struct vertex){
            .position = {row[0], row[1], row[2]},
            .normal = {row[3], row[4], row[5]},
            .uv = {row[uv_column] + nudge.x, row[uv_column + 1] + nudge.y},
            .second_uv = {row[5], row[6]},
        };
        for (size_t k = 0; k < 4; k++) {
            vertices[i].color[k] = format == COLORED ? (uint8_t)row[3 + k] : 0;
            vertices[i].bones[k] = (uint8_t)row[8 + 2 * k];
            vertices[i].weights[k] = row[9 + 2 * k];
        }
    }

    const uint32_t stride = sizeof vertices[0];
    const fr_attribute position = {vertices->position, 3, stride};
    const fr_attribute normal = {vertices->normal, 3, stride, .role = FR_ROLE_NORMAL};
    const fr_attribute uv = {vertices->uv, 2, stride, .role = FR_ROLE_UV};
    const fr_attribute layouts[][FR_MAX_ATTRIBUTES] = {
        [COLORED] = {position, {vertices->color, 4, stride, FR_COMPONENT_UNORM8, FR_ROLE_COLOR}},
        [TEXTURED] = {position, uv},
        [DUAL] = {position, uv, {vertices->second_uv, 2, stride}},
        [LIT] = {position, normal, uv},
        [SKINNED] = {position,
                     normal,
                     uv,
                     {vertices->bones, BONES, stride, FR_COMPONENT_UINT8},
                     {vertices->weights, BONES, stride}},
    };
    const fr_topology topologies[] = {FR_TRIANGLE_LIST, FR_TRIANGLE_STRIP, FR_LINE_LIST, FR_LINE_STRIP};
    fr_geometry_desc desc = {
        .topology = topologies[CHOICE(scene, "primitive", "TriangleList", "TriangleStrip", "LineList", "LineStrip")],
        .vertex_count = given.row_count,
    };
    memcpy(desc.attributes, layouts[format], sizeof desc.attributes);
    fr_geometry *geometry = NULL;
    assert_ok(fr_geometry_create(r->context, &desc, &geometry, &error));
    return geometry;
}

// ---- Effects --------------------------------------------------------------------------------------------------------

// All that a draw points to.
typedef struct effects {
    fr_vec4 color;
    fr_sampler sampler;
    fr_effect_lighting lighting;
    fr_effect_fog fog;
    fr_mat4 bones[BONES];
    fr_texture *texture, *second_texture, *cube;
    fr_effect stock;
    xna_dual_texture dual_texture;
    xna_environment_map environment_map;
    xna_skinned skinned;
} effects;

static fr_effect_lighting read_lighting(xna_scene *scene) {
    const char *const names[FR_EFFECT_LIGHTS] = {"light0", "light1", "light2"};
    fr_effect_lighting lighting = {.ambient = vector(scene, "ambientcolor")};
    for (size_t i = 0; i < FR_EFFECT_LIGHTS; i++) {
        const fr_effect_light light = {vector(scene, join(names[i], "direction").text),
                                       vector(scene, join(names[i], "diffuse").text)};
        lighting.lights[i] = flag(scene, join(names[i], "enabled").text) ? light : (fr_effect_light){0};
    }
    return lighting;
}

static void read_stock_effect(xna_scene *scene, effects *e) {
    const fr_vec3 diffuse = nth_value(scene, "diffusecolor", 0) ? vector(scene, "diffusecolor") : (fr_vec3){1, 1, 1};
    const fr_filter filter = CHOICE(scene, "texturefilter", "Linear", "Point") ? FR_FILTER_NEAREST : FR_FILTER_LINEAR;
    const fr_compare compares[] = {FR_COMPARE_ALWAYS,    FR_COMPARE_NEVER,        FR_COMPARE_LESS,
                                   FR_COMPARE_EQUAL,     FR_COMPARE_LESS_EQUAL,   FR_COMPARE_GREATER,
                                   FR_COMPARE_NOT_EQUAL, FR_COMPARE_GREATER_EQUAL};
    e->color = (fr_vec4){diffuse.x, diffuse.y, diffuse.z, 1};
    e->sampler = (fr_sampler){FR_ADDRESS_CLAMP, FR_ADDRESS_CLAMP, filter, filter};
    e->lighting = read_lighting(scene);
    e->fog = (fr_effect_fog){vector(scene, "fogcolor"), number(scene, "fogstart"), number(scene, "fogend")};
    e->stock = (fr_effect){
        .world = fr_mat4_identity(),
        .view = fr_mat4_identity(),
        .projection = fr_mat4_identity(),
        .color = &e->color,
        .ignore_vertex_color = !flag(scene, "vertexcolor"),
        .texture = e->texture,
        .sampler = &e->sampler,
        .lighting = flag(scene, "lighting") ? &e->lighting : NULL,
        .per_pixel_lighting = flag(scene, "preferpixellighting"),
        .fog = flag(scene, "fogenabled") ? &e->fog : NULL,
        .alpha_compare = compares[CHOICE(scene, "alphafunction", "Always", "Never", "Less", "Equal", "LessEqual",
                                         "Greater", "NotEqual", "GreaterEqual")],
        .reference_alpha = (uint8_t)number(scene, "referencealpha"),
    };
}

static fr_draw read_draw(xna_scene *scene, const fr_geometry *geometry, effects *e) {
    enum {
        BASIC,
        ALPHA_TEST,
        DUAL_TEXTURE,
        ENVIRONMENT_MAP,
        SKINNED
    };
    read_stock_effect(scene, e);
    const xna_common common = xna_common_from(&e->stock, NULL);
    switch (CHOICE(scene, "effect", "BasicEffect", "AlphaTestEffect", "DualTextureEffect", "EnvironmentMapEffect",
                   "SkinnedEffect")) {
    case DUAL_TEXTURE:
        e->dual_texture = (xna_dual_texture){common, e->second_texture};
        return xna_dual_texture_draw(&e->dual_texture, geometry);
    case ENVIRONMENT_MAP:
        e->environment_map =
            (xna_environment_map){common, e->cube, number(scene, "environmentmapamount"),
                                  number(scene, "fresnelfactor"), vector(scene, "environmentmapspecular")};
        return xna_environment_map_draw(&e->environment_map, geometry);
    case SKINNED:
        for (size_t i = 0; i < BONES; i++) {
            const char *const names[BONES] = {"bone0", "bone1", "bone2", "bone3"};
            e->bones[i] = fr_mat4_translation(vector(scene, join(names[i], "translate").text));
        }
        e->skinned = (xna_skinned){common, e->bones, BONES, (uint32_t)number(scene, "weightspervertex")};
        return xna_skinned_draw(&e->skinned, geometry);
    default:
        return (fr_draw){.geometry = geometry, .effect = &e->stock};
    }
}

fr_image xna_scene_draw(xna_scene *scene, const rig *r, fr_convention convention, fr_vec2 nudge) {
    effects e = {
        .texture = create_texture(scene, r, "texture", false),
        .second_texture = create_texture(scene, r, "texture2", false),
        .cube = create_texture(scene, r, "environmentmap", true),
    };
    fr_geometry *geometry = create_geometry(scene, r, nudge);
    fr_draw draw = read_draw(scene, geometry, &e);
    // By front and back, so that it is the convention that says which winding is which.
    const fr_cull_mode culls[] = {FR_CULL_BACK, FR_CULL_FRONT, FR_CULL_NONE};
    draw.cull = culls[CHOICE(scene, "cullmode", "CullCounterClockwiseFace", "CullClockwiseFace", "None")];
    draw.depth_compare = FR_COMPARE_LESS_EQUAL;
    (void)CHOICE(scene, "profile", "HiDef");

    fr_image picture;
    assert_ok(fr_image_create(r->context, (uint32_t)number(scene, "width"), (uint32_t)number(scene, "height"),
                              FR_FORMAT_RGBA8, &picture, &error));
    const table clear = table_of(scene, "clearcolor");
    const float *bytes = clear.rows[0];
    const fr_pass pass = {
        .convention = convention,
        .color = &picture,
        .clear_color = {bytes[0] / 255, bytes[1] / 255, bytes[2] / 255, bytes[3] / 255},
        .draws = &draw,
        .draw_count = 1,
    };
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));

    fr_geometry_destroy(geometry);
    fr_texture_destroy(e.texture);
    fr_texture_destroy(e.second_texture);
    fr_texture_destroy(e.cube);
    for (size_t i = 0; i < scene->line_count; i++) {
        if (!scene->lines[i].read) {
            fail_msg("%s plays no part in the picture", scene->lines[i].key);
        }
    }
    return picture;
}
