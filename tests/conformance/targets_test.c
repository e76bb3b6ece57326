// Several targets, integer targets and texel fetch, beside OpenGL's. The two shaders of each test say the same thing.
#include "api.h"
#include "raster/pixels.h"
#include "raster/rig.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#define DRAWS 4
#define CORNERS 24 // in a draw
#define LEVELS 3
#define ID_STEP 0x9e3779b1U // spreads the ids over all 32 bits

static const struct {
    GLenum internal, layout, type;
    double tolerance;
} gl_formats[] = {
    [FR_FORMAT_RGBA8_SRGB] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 0.018}, // two steps, near white
    [FR_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 2.01 / 255},
    [FR_FORMAT_BGRA8_SRGB] = {GL_SRGB8_ALPHA8, GL_BGRA, GL_UNSIGNED_BYTE, 0.018},
    [FR_FORMAT_BGRA8] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE, 2.01 / 255},
    [FR_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 2e-3},
    [FR_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 1e-5},
    [FR_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 1e-5},
    [FR_FORMAT_R32U] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 0},
};

// ---- OpenGL ---------------------------------------------------------------------------------------------------------

static GLuint use_program(const char *fragment_source) {
    const char *vertex_source = "#version 450\n"
                                "layout(location = 0) uniform vec4 corners[24];\n"
                                "layout(location = 0) flat out float tag;\n"
                                "void main() {\n"
                                "    gl_Position = vec4(corners[gl_VertexID].xyz, 1);\n"
                                "    tag = corners[gl_VertexID].w;\n"
                                "}\n";
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, i ? &fragment_source : &vertex_source, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint no_attributes;
    glCreateVertexArrays(1, &no_attributes);
    glBindVertexArray(no_attributes);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return program;
}

typedef struct framebuffer {
    GLuint name, attachments[FR_MAX_TARGETS + 1];
} framebuffer;

// Binds and clears one with the pass's targets, and a depth buffer.
static framebuffer begin_pass(const fr_pass *pass, uint32_t samples) {
    framebuffer f;
    glCreateFramebuffers(1, &f.name);
    glBindFramebuffer(GL_FRAMEBUFFER, f.name);
    glCreateRenderbuffers(FR_MAX_TARGETS + 1, f.attachments);
    GLenum places[FR_MAX_TARGETS + 1] = {[FR_MAX_TARGETS] = GL_DEPTH_ATTACHMENT};
    for (int i = 0; i <= FR_MAX_TARGETS; i++) {
        const fr_image *image = i < FR_MAX_TARGETS ? pass->targets[i].image : NULL;
        places[i] = image ? (GLenum)GL_COLOR_ATTACHMENT0 + i : places[i];
        if (places[i]) {
            glNamedRenderbufferStorageMultisample(f.attachments[i], samples > 1 ? 4 : 0,
                                                  image ? gl_formats[image->format].internal : GL_DEPTH_COMPONENT32F,
                                                  WIDTH, HEIGHT);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, places[i], GL_RENDERBUFFER, f.attachments[i]);
        }
    }
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, pass->samples > 1); // as in drivers/opengl.c
    glDrawBuffers(FR_MAX_TARGETS, places);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, WIDTH, HEIGHT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < FR_MAX_TARGETS; i++) {
        const fr_target t = pass->targets[i];
        if (t.image && t.image->format == FR_FORMAT_R32U) {
            glClearBufferuiv(GL_COLOR, i, (GLuint[4]){t.clear_integer});
        } else {
            glClearBufferfv(GL_COLOR, i, (float[]){t.clear_color.x, t.clear_color.y, t.clear_color.z, t.clear_color.w});
        }
    }
    return f;
}

static void assert_same_target(const fr_image *ours, int slot, double tolerance) {
    const fr_format format = ours->format;
    for (uint32_t y = 0; y < HEIGHT; y++) {
        uint32_t row[4 * WIDTH];
        glReadPixels(0, (GLint)(HEIGHT - 1 - y), WIDTH, 1, gl_formats[format].layout, gl_formats[format].type, row);
        for (uint32_t i = 0; i < 4 * WIDTH; i++) {
            const double theirs = channel_of(format, row + i / 4 * words_in_pixel(format), (int)i % 4);
            const double got = channel_of(format, pixel_in(ours, i / 4, y), (int)i % 4);
            if (!(fabs(got - theirs) <= tolerance)) {
                fail_msg("target %d at (%u, %u), channel %u, is %.10g, not %.10g", slot, i / 4, y, i % 4, got, theirs);
            }
        }
    }
}

// Resolves each of OpenGL's targets, and compares it with the pass's. A NULL `tolerance` is each format's own.
static void end_pass(const fr_pass *pass, framebuffer drawn, const double *tolerance) {
    const framebuffer resolved = begin_pass(pass, 1);
    for (int i = 0; i < FR_MAX_TARGETS; i++) {
        const fr_image *image = pass->targets[i].image;
        if (image) {
            glNamedFramebufferReadBuffer(drawn.name, GL_COLOR_ATTACHMENT0 + i);
            glDrawBuffer(GL_COLOR_ATTACHMENT0 + i);
            glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
            glBlitNamedFramebuffer(drawn.name, resolved.name, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT,
                                   GL_COLOR_BUFFER_BIT, GL_NEAREST);
            assert_same_target(image, i, tolerance ? *tolerance : gl_formats[image->format].tolerance);
        }
    }
    glDeleteFramebuffers(2, (GLuint[]){drawn.name, resolved.name});
    glDeleteRenderbuffers(FR_MAX_TARGETS + 1, drawn.attachments);
    glDeleteRenderbuffers(FR_MAX_TARGETS + 1, resolved.attachments);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

// ---- Several targets ------------------------------------------------------------------------------------------------

#define FLOAT_SLOTS 6 // the last two hold integers

static const char *const paint_source =
    "#version 450\n"
    "layout(location = 0) flat in float tag;\n"
    "layout(location = 24) uniform bool discards;\n"
    "layout(location = 0) out vec4 colors[6];\n"
    "layout(location = 6) out uint ids[2];\n"
    "void main() {\n"
    "    if (discards && int(gl_FragCoord.x) % 3 == 0) discard;\n"
    "    for (int slot = 0; slot < 6; slot++)\n"
    "        colors[slot] = vec4((int(tag) * ivec4(3, 5, 7, 11) + 9 * slot) % 64) / 64;\n"
    "    ids[0] = uint(tag) * 0x9e3779b1u;\n"
    "    ids[1] = 0xffffff00u + uint(gl_PrimitiveID);\n"
    "}\n";

static void paint(const void *uniforms, fr_pixel_batch *batch) {
    (void)uniforms;
    static const uint32_t steps[4] = {3, 5, 7, 11};
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t tag = (uint32_t)batch->varyings[0][i];
        batch->discard[i] = (float)((int)batch->x[i] % 3 == 0);
        for (uint32_t slot = 0; slot < FLOAT_SLOTS; slot++) {
            for (int channel = 0; channel < 4; channel++) {
                batch->targets[slot].color[channel][i] = (float)((tag * steps[channel] + 9 * slot) % 64) / 64;
            }
        }
        batch->targets[6].integer[i] = tag * ID_STEP;
        batch->targets[7].integer[i] = 0xffffff00U + batch->primitive[i];
    }
}

// Level triangles on the subpixel grid, no two at one depth, so that every sample must agree.
static void choose_triangles(uint64_t *seed, int draw, tagged_vertex corners[CORNERS]) {
    for (int i = 0; i < CORNERS; i++) {
        const int number = (draw * CORNERS + i) / 3;
        corners[i].x = (float)(random_bits(seed) % 4096) / 2048 - 1;
        corners[i].y = (float)(random_bits(seed) % 4096) / 2048 - 1;
        corners[i].z = (float)(number * 13 % 32) / 32 - 0.5F;
        corners[i].tag = (float)(random_bits(seed) % 1000); // the last corner's counts
    }
}

static void choose_target_states(uint64_t *seed, bool ordered, fr_draw *draw) {
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (uint32_t slot = 0; slot < FR_MAX_TARGETS; slot++) {
        const bool blends = ordered && slot < FLOAT_SLOTS && random_bits(seed) % 2;
        const uint32_t kept = ordered && random_bits(seed) % 3 == 0 ? random_bits(seed) % 16 : 0;
        draw->targets[slot] = (fr_target_state){blends ? &fr_blend_over : NULL, kept};
        (blends ? glEnablei : glDisablei)(GL_BLEND, slot);
        glColorMaski(slot, !(kept & FR_CHANNEL_R), !(kept & FR_CHANNEL_G), !(kept & FR_CHANNEL_B),
                     !(kept & FR_CHANNEL_A));
    }
}

static void compare_targets(const rig *r, uint32_t number) {
    uint64_t seed = number;
    fr_image images[FR_MAX_TARGETS];
    fr_draw draws[DRAWS];
    fr_pass pass = {fr_convention_opengl(), .samples = number % 2 ? 4 : 1, .draws = draws, .draw_count = DRAWS};
    for (uint32_t slot = 0; slot < FR_MAX_TARGETS; slot++) {
        const fr_format format = slot < FLOAT_SLOTS ? (slot + number / 2) % (FR_FORMAT_R32F + 1) : FR_FORMAT_R32U;
        images[slot] = random_image(&seed, WIDTH, HEIGHT, format, 0);
        if (slot != number) { // that one stays empty
            pass.targets[slot] = slot < FLOAT_SLOTS
                                     ? (fr_target){&images[slot], .clear_color = {(float)slot / 8, 0.25F, 1, 0.5F}}
                                     : (fr_target){&images[slot], .clear_integer = 0x7f800001U + slot};
        }
    }
    const framebuffer f = begin_pass(&pass, pass.samples);
    const fr_instance unmoved = {fr_mat4_identity()};
    fr_shader shaders[DRAWS];
    fr_geometry *geometries[DRAWS];
    for (int i = 0; i < DRAWS; i++) {
        tagged_vertex corners[CORNERS];
        choose_triangles(&seed, i, corners);
        geometries[i] = tagged_geometry(r, corners, CORNERS);
        const bool ordered = number >= 4 && i % 2 == (int)number / 4 % 2;
        shaders[i] = (fr_shader){
            tag_shader.vertex,      paint, .varying_count = 1, .flat_count = 1, .discards = ordered && i < 2,
            .reads_primitive = true};
        draws[i] = (fr_draw){geometries[i], .instances = &unmoved, .shader = &shaders[i]};
        choose_target_states(&seed, ordered, &draws[i]);
        glUniform4fv(0, CORNERS, (const float *)corners);
        glUniform1i(CORNERS, shaders[i].discards);
        glDrawArrays(GL_TRIANGLES, 0, CORNERS);
    }
    glDisable(GL_BLEND);
    assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
    end_pass(&pass, f, NULL);
    for (int i = 0; i < DRAWS; i++) {
        fr_geometry_destroy(geometries[i]);
    }
    for (int slot = 0; slot < FR_MAX_TARGETS; slot++) {
        test_free(images[slot].pixels);
    }
}

static void compare_all_targets(const rig *r) {
    for (uint32_t number = 0; number < 12; number++) {
        compare_targets(r, number);
    }
}

TEST(several_targets_agree) {
    const GLuint program = use_program(paint_source);
    on_each_isa(compare_all_targets);
    glDeleteProgram(program);
}

// ---- Texel fetch ----------------------------------------------------------------------------------------------------

// Every texel is inside its level, since OpenGL leaves the others undefined.
static const char *const fetch_source = "#version 450\n"
                                        "layout(binding = 0) uniform sampler2D colors;\n"
                                        "layout(binding = 1) uniform usampler2D ids;\n"
                                        "layout(location = 0) out vec4 color;\n"
                                        "layout(location = 1) out uint id;\n"
                                        "void main() {\n"
                                        "    ivec2 pixel = ivec2(gl_FragCoord.x, 64 - gl_FragCoord.y);\n"
                                        "    int level = (pixel.x + pixel.y) % 3;\n"
                                        "    ivec2 texel = pixel % (ivec2(37, 22) >> level);\n"
                                        "    color = texelFetch(colors, texel, level);\n"
                                        "    id = texelFetch(ids, texel, level).r;\n"
                                        "}\n";

static void fetch(const void *uniforms, fr_pixel_batch *batch) {
    fr_texture *const *textures = uniforms;
    int32_t x[FR_BATCH] = {0};
    int32_t y[FR_BATCH] = {0};
    int32_t level[FR_BATCH] = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        level[i] = (int32_t)(batch->x[i] + batch->y[i]) % LEVELS;
        x[i] = (int32_t)batch->x[i] % (37 >> level[i]);
        y[i] = (int32_t)batch->y[i] % (22 >> level[i]);
    }
    fr_texture_fetch(textures[0], batch->count, x, y, level, (float *)batch->targets[0].color);
    fr_texture_fetch_integer(textures[1], batch->count, x, y, level, batch->targets[1].integer);
}

// Makes one random texture for each side, and binds OpenGL's to `unit`.
static fr_texture *create_textures(const rig *r, uint64_t *seed, fr_format format, GLuint unit, GLuint *name) {
    glCreateTextures(GL_TEXTURE_2D, 1, name);
    glTextureStorage2D(*name, LEVELS, gl_formats[format].internal, 37, 22);
    glTextureParameteri(*name, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTextureParameteri(*name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindTextureUnit(unit, *name);
    fr_image levels[LEVELS];
    for (int i = 0; i < LEVELS; i++) {
        levels[i] = random_image(seed, 37 >> i, 22 >> i, format, 0);
        glTextureSubImage2D(*name, i, 0, 0, 37 >> i, 22 >> i, gl_formats[format].layout, gl_formats[format].type,
                            levels[i].pixels);
    }
    fr_texture *texture = NULL;
    const fr_texture_desc desc = {levels, .level_count = LEVELS, .levels_given = true};
    assert_ok(fr_texture_create(r->context, &desc, &texture, &error));
    for (int i = 0; i < LEVELS; i++) {
        test_free(levels[i].pixels);
    }
    return texture;
}

static void compare_fetches(const rig *r) {
    uint64_t seed = 1;
    const tagged_vertex corners[] = {{-1, -1}, {3, -1}, {-1, 3}};
    fr_geometry *screen = tagged_geometry(r, corners, 3);
    glUniform4fv(0, 3, (const float *)corners);
    const fr_image images[] = {random_image(&seed, WIDTH, HEIGHT, FR_FORMAT_RGBA32F, 0),
                               random_image(&seed, WIDTH, HEIGHT, FR_FORMAT_R32U, 0)};
    for (fr_format format = 0; format <= FR_FORMAT_R32F; format++) {
        GLuint names[2];
        fr_texture *textures[2];
        textures[0] = create_textures(r, &seed, format, 0, &names[0]);
        textures[1] = create_textures(r, &seed, FR_FORMAT_R32U, 1, &names[1]);
        const fr_draw draw = {screen, .instances = &(fr_instance){fr_mat4_identity()},
                              .shader = &(fr_shader){.pixel = fetch}, .uniforms = textures};
        const fr_pass pass = {fr_convention_opengl(), .draws = &draw, .draw_count = 1,
                              .targets = {{&images[0]}, {&images[1]}}};
        assert_ok(fr_rasterize(r->rasterizer, &pass, &error));
        const framebuffer f = begin_pass(&pass, 1);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        // Both sides decode sRGB by polynomials.
        const bool srgb = gl_formats[format].internal == GL_SRGB8_ALPHA8;
        end_pass(&pass, f, &(double){srgb ? 2e-3 : format <= FR_FORMAT_BGRA8 ? 1e-7 : 0});
        glDeleteTextures(2, names);
        fr_texture_destroy(textures[0]);
        fr_texture_destroy(textures[1]);
    }
    test_free(images[0].pixels);
    test_free(images[1].pixels);
    fr_geometry_destroy(screen);
}

TEST(fetched_texels_agree) {
    const GLuint program = use_program(fetch_source);
    on_each_isa(compare_fetches);
    glDeleteProgram(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_targets_agree),
        cmocka_unit_test(fetched_texels_agree),
    };
    return run_with_drivers(tests, COUNT_OF(tests));
}
