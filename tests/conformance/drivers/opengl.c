// OpenGL 4.5 on surfaceless EGL. Whatever a scene does not set stays at OpenGL's default.
#include "drivers.h"

#include "opengl_plain.h"
#include "opengl_textured.h"
#include "opengl_vertex.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

static GLuint plain_program, textured_program;
// Extensions to 4.5, which libOpenGL does not export.
static PFNGLSPECIALIZESHADERARBPROC specialize_shader;
static PFNGLPOLYGONOFFSETCLAMPPROC polygon_offset_clamp;

// Each in the order of Frusta's enumeration.
static const GLenum topologies[] = {GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN,
                                    GL_LINES,     GL_LINE_STRIP,     GL_POINTS};
static const GLenum comparisons[] = {0,          GL_NEVER,    GL_LESS,   GL_EQUAL, GL_LEQUAL,
                                     GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
static const GLenum stencil_ops[] = {GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                     GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
static const GLenum blend_ops[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
static const GLenum factors[] = {
    0,
    GL_ZERO,
    GL_ONE,
    GL_SRC_COLOR,
    GL_ONE_MINUS_SRC_COLOR,
    GL_SRC_ALPHA,
    GL_ONE_MINUS_SRC_ALPHA,
    GL_DST_COLOR,
    GL_ONE_MINUS_DST_COLOR,
    GL_DST_ALPHA,
    GL_ONE_MINUS_DST_ALPHA,
    GL_CONSTANT_COLOR,
    GL_ONE_MINUS_CONSTANT_COLOR,
    GL_CONSTANT_ALPHA,
    GL_ONE_MINUS_CONSTANT_ALPHA,
    GL_SRC_ALPHA_SATURATE,
};
static const GLint address_modes[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
static const GLint filters[3][2] = {
    [FR_MIP_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
    [FR_MIP_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
    [FR_MIP_NONE] = {GL_LINEAR, GL_NEAREST},
};

static void attach_shader(GLuint program, GLenum stage, const uint32_t *code, size_t bytes) {
    const GLuint shader = glCreateShader(stage);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, code, (GLsizei)bytes);
    specialize_shader(shader, "main", 0, NULL, NULL);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_program(const uint32_t *fragment_code, size_t bytes) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, opengl_vertex, sizeof opengl_vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_code, bytes);
    glLinkProgram(program);
    return program;
}

static void describe_attribute(GLuint location, GLint components, size_t offset, GLuint binding) {
    glEnableVertexAttribArray(location);
    glVertexAttribFormat(location, components, GL_FLOAT, GL_FALSE, (GLuint)offset);
    glVertexAttribBinding(location, binding);
}

// One buffer holds a whole scene_draw, with its vertices and its matrices.
static void describe_vertices(void) {
    GLuint array;
    GLuint buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindVertexBuffer(0, buffer, offsetof(scene_draw, vertices), sizeof(vertex));
    glBindVertexBuffer(1, buffer, offsetof(scene_draw, to_clip), sizeof(fr_mat4));
    glVertexBindingDivisor(1, 1);
    describe_attribute(0, 4, offsetof(vertex, position), 0);
    describe_attribute(1, 4, offsetof(vertex, color), 0);
    describe_attribute(2, 2, offsetof(vertex, point_size), 0);
    for (GLuint column = 0; column < 4; column++) {
        describe_attribute(3 + column, 4, column * sizeof(fr_vec4), 1);
    }
}

bool opengl_open(void) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) ||
        !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe")) {
        return false;
    }
    specialize_shader = (PFNGLSPECIALIZESHADERARBPROC)eglGetProcAddress("glSpecializeShaderARB");
    polygon_offset_clamp = (PFNGLPOLYGONOFFSETCLAMPPROC)eglGetProcAddress("glPolygonOffsetClamp");
    plain_program = link_program(opengl_plain, sizeof opengl_plain);
    textured_program = link_program(opengl_textured, sizeof opengl_textured);
    describe_vertices();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_POLYGON_OFFSET_FILL);
    return glGetError() == GL_NO_ERROR;
}

// ---- State ----------------------------------------------------------------------------------------------------------

static void enable_if(GLenum feature, bool enabled) {
    (enabled ? glEnable : glDisable)(feature);
}

static void set_rasterization(const api *a, const scene_draw *draw) {
    const fr_viewport viewport = viewport_of(a, draw);
    glViewportIndexedf(0, viewport.x, viewport.y, viewport.width, viewport.height);
    glDepthRange(viewport.min_depth, viewport.max_depth);
    glScissor(draw->scissor.x, draw->scissor.y, (GLsizei)draw->scissor.width, (GLsizei)draw->scissor.height);
    enable_if(GL_CULL_FACE, draw->cull != FR_CULL_NONE);
    glCullFace(draw->cull == FR_CULL_FRONT ? GL_FRONT : GL_BACK);
    glFrontFace(draw->front_face == FR_CLOCKWISE ? GL_CW : GL_CCW);
    glLineWidth(draw->line_width);
    enable_if(GL_DEPTH_CLAMP, draw->clamp_depth);
    polygon_offset_clamp(draw->depth_bias.slope, draw->depth_bias.constant, draw->depth_bias.clamp);
}

static void set_stencil(GLenum face, const fr_stencil *rule) {
    glStencilFuncSeparate(face, comparisons[rule->compare], rule->reference, (uint8_t)~rule->ignored_bits);
    glStencilOpSeparate(face, stencil_ops[rule->on_fail], stencil_ops[rule->on_depth_fail], stencil_ops[rule->on_pass]);
    glStencilMaskSeparate(face, (uint8_t)~rule->kept_bits);
}

static void set_output(const scene_draw *draw) {
    glDepthFunc(comparisons[draw->depth_compare]);
    glDepthMask(!draw->keep_depth);
    enable_if(GL_STENCIL_TEST, draw->has_stencil);
    if (draw->has_stencil) {
        set_stencil(GL_FRONT, &draw->front_stencil);
        set_stencil(GL_BACK, &draw->back_stencil);
    }
    const fr_blend *b = &draw->blend;
    enable_if(GL_BLEND, draw->has_blend);
    glBlendFuncSeparate(factors[b->color.source], factors[b->color.target], factors[b->alpha.source],
                        factors[b->alpha.target]);
    glBlendEquationSeparate(blend_ops[b->color.op], blend_ops[b->alpha.op]);
    glBlendColor(b->constant.x, b->constant.y, b->constant.z, b->constant.w);
    const uint32_t kept = draw->kept_channels;
    glColorMask(!(kept & FR_CHANNEL_R), !(kept & FR_CHANNEL_G), !(kept & FR_CHANNEL_B), !(kept & FR_CHANNEL_A));
}

static GLuint bind_texture(const scene *s) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (GLint i = 0; i < TEXTURE_LEVELS; i++) {
        const GLsizei size = (GLsizei)level_size(i);
        glTexImage2D(GL_TEXTURE_2D, i, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, s->texels[first_texel(i)]);
    }
    const fr_sampler *sampler = &s->sampler;
    const fr_vec4 border = sampler->border;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, address_modes[sampler->address_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, address_modes[sampler->address_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filters[FR_MIP_NONE][sampler->magnify]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filters[sampler->mip][sampler->minify]);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, sampler->level_bias);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, (const float[]){border.x, border.y, border.z, border.w});
    return texture;
}

// ---- Targets --------------------------------------------------------------------------------------------------------

typedef struct framebuffer {
    GLuint name, attachments[2];
} framebuffer;

static framebuffer bind_framebuffer(const scene *s, uint32_t samples) {
    const bool stencil = s->depth_format == FR_FORMAT_D24S8;
    const GLenum bytes = s->color_format == FR_FORMAT_RGBA8_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    const GLenum formats[2] = {s->color_format == FR_FORMAT_RGBA32F ? GL_RGBA32F : bytes,
                               stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT32F};
    const GLenum places[2] = {GL_COLOR_ATTACHMENT0, stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT};
    framebuffer f;
    glGenFramebuffers(1, &f.name);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, f.name);
    glCreateRenderbuffers(2, f.attachments);
    for (int i = 0; i < 2; i++) {
        glNamedRenderbufferStorageMultisample(f.attachments[i], samples > 1 ? (GLsizei)samples : 0, formats[i], WIDTH,
                                              HEIGHT);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, places[i], GL_RENDERBUFFER, f.attachments[i]);
    }
    // OpenGL fixes no sample pattern. Mesa's is the standard one in a window, and upside down in a framebuffer object
    // unless that is stored as a window is.
    glFramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, s->samples > 1);
    assert_int_equal(glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return f;
}

static void delete_framebuffer(const framebuffer *f) {
    glDeleteFramebuffers(1, &f->name);
    glDeleteRenderbuffers(2, f->attachments);
}

static void clear(const scene *s) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(255);
    glClearColor(s->clear_color.x, s->clear_color.y, s->clear_color.z, s->clear_color.w);
    glClearDepth(s->clear_depth);
    glClearStencil(s->clear_stencil);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void read_top_row_first(GLenum format, GLenum type, size_t pixel_bytes, void *pixels) {
    for (GLint row = 0; row < HEIGHT; row++) {
        glReadPixels(0, HEIGHT - 1 - row, WIDTH, 1, format, type, (char *)pixels + (size_t)row * WIDTH * pixel_bytes);
    }
}

static void read_color(const scene *s, const framebuffer *f, targets *out) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, f->name);
    read_top_row_first(GL_RGBA, color_bytes(s) == 4 ? GL_UNSIGNED_BYTE : GL_FLOAT, color_bytes(s), out->color);
}

static void read_targets(const scene *s, const framebuffer *drawn, targets *out) {
    if (s->samples > 1) {
        const framebuffer resolved = bind_framebuffer(s, 1);
        glBlitNamedFramebuffer(drawn->name, resolved.name, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
        read_color(s, &resolved, out);
        delete_framebuffer(&resolved);
        return;
    }
    read_color(s, drawn, out);
    if (s->depth_format == FR_FORMAT_R32F) {
        read_top_row_first(GL_DEPTH_COMPONENT, GL_FLOAT, 4, out->depth);
        return;
    }
    read_top_row_first(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4, out->depth);
    for (size_t i = 0; i < PIXELS; i++) {
        out->stencil[i] = (uint8_t)out->depth[i];
        out->depth[i] >>= 8;
    }
}

void opengl_draw(const api *a, const scene *s, targets *out) {
    const framebuffer f = bind_framebuffer(s, s->samples);
    const GLuint texture = bind_texture(s);
    clear(s);
    glEnable(GL_SCISSOR_TEST);
    for (const scene_draw *draw = s->draws; draw != s->draws + s->draw_count; draw++) {
        set_rasterization(a, draw);
        set_output(draw);
        glUseProgram(is_textured(draw) ? textured_program : plain_program);
        glBufferData(GL_ARRAY_BUFFER, sizeof *draw, draw, GL_STREAM_DRAW);
        glDrawArraysInstanced(topologies[draw->topology], 0, (GLsizei)draw->vertex_count,
                              (GLsizei)draw->instance_count);
    }
    glDisable(GL_SCISSOR_TEST);
    read_targets(s, &f, out);
    glDeleteTextures(1, &texture);
    delete_framebuffer(&f);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}
