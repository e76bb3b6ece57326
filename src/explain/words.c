#include "explain/words.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void fr_say(fr_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t room = sizeof text->chars - text->length;
    const int length = vsnprintf(text->chars + text->length, room, format, arguments);
    va_end(arguments);
    text->length += FR_MIN((size_t)FR_MAX(length, 0), room - 1);
}

#define PHRASE(...)                                                                                                    \
    fr_phrase phrase;                                                                                                  \
    (void)snprintf(phrase.chars, sizeof phrase.chars, __VA_ARGS__);                                                    \
    return phrase

fr_phrase fr_phrase_of_point(fr_dvec3 point) {
    const double noise = 1e-5 * fr_dvec3_length(point);
    PHRASE("(%.4g, %.4g, %.4g)", fabs(point.x) > noise ? point.x : 0, fabs(point.y) > noise ? point.y : 0,
           fabs(point.z) > noise ? point.z : 0);
}

fr_phrase fr_phrase_of_distance(double distance) {
    if (isinf(distance)) {
        return (fr_phrase){"infinity"};
    }
    PHRASE(fabs(distance) >= 1e4 && fabs(distance) < 1e9 ? "%.0f" : "%.4g", distance + 0.0);
}

fr_phrase fr_phrase_of_planes(fr_planes planes) {
    PHRASE("near %.30s and far %.30s", fr_phrase_of_distance(planes.near).chars,
           fr_phrase_of_distance(planes.far).chars);
}

fr_phrase fr_phrase_of_count(uint64_t count, const char *one, const char *many) {
    PHRASE("%" PRIu64 " %s", count, count == 1 ? one : many);
}

const char *fr_name_of_winding(fr_winding winding) {
    return winding == FR_CLOCKWISE ? "clockwise" : "counter-clockwise";
}

// By fr_api, without each API's prefix.
static const char *const compare_names[][FR_API_OWN + 1] = {
    [FR_COMPARE_NEVER] = {"NEVER", "NEVER", "Never", "NEVER", "never", "never"},
    [FR_COMPARE_LESS] = {"LESS", "LESS", "Less", "LESS", "less", "less"},
    [FR_COMPARE_EQUAL] = {"EQUAL", "EQUAL", "Equal", "EQUAL", "equal", "equal"},
    [FR_COMPARE_LESS_EQUAL] = {"LEQUAL", "LESS_EQUAL", "LessEqual", "LESS_OR_EQUAL", "less-equal", "less or equal"},
    [FR_COMPARE_GREATER] = {"GREATER", "GREATER", "Greater", "GREATER", "greater", "greater"},
    [FR_COMPARE_NOT_EQUAL] = {"NOTEQUAL", "NOT_EQUAL", "NotEqual", "NOT_EQUAL", "not-equal", "not equal"},
    [FR_COMPARE_GREATER_EQUAL] = {"GEQUAL", "GREATER_EQUAL", "GreaterEqual", "GREATER_OR_EQUAL", "greater-equal",
                                  "greater or equal"},
    [FR_COMPARE_ALWAYS] = {"ALWAYS", "ALWAYS", "Always", "ALWAYS", "always", "always"},
};

const char *fr_name_of_compare(fr_compare compare) {
    return compare_names[compare][FR_API_OWN];
}

// ---- The APIs -------------------------------------------------------------------------------------------------------

// Tells the API by the fields of its preset that a user is least likely to have changed.
fr_api fr_api_of(const fr_setup *setup) {
    const fr_convention convention = setup->convention;
    if (convention.pixel_center == FR_PIXEL_CENTER_ENDS || convention.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN) {
        return FR_API_OWN;
    }
    if (convention.window_y == FR_Y_UP) {
        return FR_API_OPENGL;
    }
    if (convention.viewport_y == FR_Y_DOWN) {
        return FR_API_VULKAN;
    }
    if (convention.pixel_center == FR_PIXEL_CENTER_INTEGER) {
        return FR_API_XNA;
    }
    return convention.front_face == FR_CLOCKWISE ? FR_API_DIRECT3D : FR_API_WEBGPU;
}

const char *fr_name_of_api(const fr_setup *setup) {
    return (const char *const[]){"OpenGL", "Direct3D", "XNA", "Vulkan", "WebGPU", "this pipeline"}[fr_api_of(setup)];
}

void fr_say_front_face(fr_text *text, const fr_setup *setup) {
    const bool clockwise = setup->front_face == FR_CLOCKWISE;
    switch (fr_api_of(setup)) {
    case FR_API_OPENGL:
        fr_say(text, "glFrontFace(%s)", clockwise ? "GL_CW" : "GL_CCW");
        break;
    case FR_API_DIRECT3D:
        fr_say(text, "FrontCounterClockwise = %s in the rasterizer state", clockwise ? "FALSE" : "TRUE");
        break;
    case FR_API_XNA:
        fr_say(text, "RasterizerState.Cull%sClockwise", clockwise == (setup->cull == FR_CULL_BACK) ? "Counter" : "");
        break;
    case FR_API_VULKAN:
        fr_say(text, "frontFace = VK_FRONT_FACE_%sCLOCKWISE", clockwise ? "" : "COUNTER_");
        break;
    case FR_API_WEBGPU:
        fr_say(text, "frontFace: \"%s\"", clockwise ? "cw" : "ccw");
        break;
    case FR_API_OWN:
        fr_say(text, "%s front faces", fr_name_of_winding(setup->front_face));
        break;
    }
}

void fr_say_depth_compare(fr_text *text, const fr_setup *setup) {
    static const char *const around[][2] = {
        {"glDepthFunc(GL_", ")"},
        {"DepthFunc = D3D11_COMPARISON_", ""},
        {"DepthBufferFunction = CompareFunction.", ""},
        {"depthCompareOp = VK_COMPARE_OP_", ""},
        {"depthCompare: \"", "\""},
        {"the test \"", "\""},
    };
    const fr_api api = fr_api_of(setup);
    fr_say(text, "%s%s%s", around[api][0], compare_names[setup->depth_compare][api], around[api][1]);
}

void fr_say_clear_depth(fr_text *text, const fr_setup *setup) {
    static const char *const around[][2] = {
        {"glClearDepth(", ")"},
        {"ClearDepthStencilView with a depth of ", ""},
        {"GraphicsDevice.Clear with a depth of ", ""},
        {"a clear value with depthStencil.depth = ", ""},
        {"depthClearValue: ", ""},
        {"a depth buffer cleared to ", ""},
    };
    const fr_api api = fr_api_of(setup);
    fr_say(text, "%s%g%s", around[api][0], setup->clear_depth, around[api][1]);
}

void fr_say_depth_range(fr_text *text, const fr_setup *setup) {
    static const char *const around[][3] = {
        {"glDepthRange(", ", ", ")"},
        {"MinDepth = ", " and MaxDepth = ", " in the viewport"},
        {"Viewport.MinDepth = ", " and Viewport.MaxDepth = ", ""},
        {"minDepth = ", " and maxDepth = ", " in the VkViewport"},
        {"minDepth ", " and maxDepth ", " in setViewport"},
        {"window depths from ", " to ", ""},
    };
    const char *const *words = around[fr_api_of(setup)];
    fr_say(text, "%s%g%s%g%s", words[0], setup->viewport.min_depth, words[1], setup->viewport.max_depth, words[2]);
}

void fr_say_viewport(fr_text *text, const fr_setup *setup) {
    static const char *const around[][2] = {
        {"glViewport(", ")"},       {"D3D11_VIEWPORT{", ", 0, 1}"}, {"new Viewport(", ")"},
        {"VkViewport{", ", 0, 1}"}, {"setViewport(", ", 0, 1)"},    {"the viewport (", ")"},
    };
    const char *const *words = around[fr_api_of(setup)];
    const fr_viewport v = setup->viewport;
    fr_say(text, "%s%g, %g, %g, %g%s", words[0], v.x, v.y, v.width, v.height, words[1]);
}

void fr_say_scissor(fr_text *text, const fr_setup *setup) {
    static const char *const around[][3] = {
        {"glScissor(", ", ", ")"},
        {"RSSetScissorRects with D3D11_RECT{", ", ", "}"},
        {"ScissorRectangle = new Rectangle(", ", ", ")"},
        {"vkCmdSetScissor with VkRect2D{{", "}, {", "}}"},
        {"setScissorRect(", ", ", ")"},
        {"the scissor (", ", ", ")"},
    };
    const fr_api api = fr_api_of(setup);
    const fr_rect r = setup->scissor;
    const int64_t from_origin = api == FR_API_DIRECT3D; // it takes the far corner, and the others a size
    fr_say(text, "%s%" PRId32 ", %" PRId32 "%s%" PRId64 ", %" PRId64 "%s", around[api][0], r.x, r.y, around[api][1],
           r.width + (from_origin * r.x), r.height + (from_origin * r.y), around[api][2]);
}

void fr_say_product(fr_text *text, const fr_setup *setup) {
    const fr_role *roles = fr_order_roles[setup->order];
    const char *const *names = fr_role_names;
    if (setup->convention.vectors == FR_ROW_VECTORS) {
        fr_say(text, "v * %s * %s * %s", names[roles[0]], names[roles[1]], names[roles[2]]);
    } else {
        fr_say(text, "%s * %s * %s * v", names[roles[2]], names[roles[1]], names[roles[0]]);
    }
}

void fr_say_use(fr_text *text, void (*say)(fr_text *, const fr_setup *), const fr_setup *setup) {
    fr_say(text, "Use ");
    say(text, setup);
    fr_say(text, ".");
}

const char *fr_name_of_look_at(const fr_setup *setup) {
    const bool left = setup->convention.world == FR_LEFT_HANDED;
    switch (fr_api_of(setup)) {
    case FR_API_DIRECT3D:
        return left ? "XMMatrixLookAtLH" : "XMMatrixLookAtRH";
    case FR_API_XNA:
        return "Matrix.CreateLookAt";
    case FR_API_OWN:
        return "fr_look_at";
    default:
        return left ? "glm::lookAtLH" : "glm::lookAtRH";
    }
}

const char *fr_name_of_projection(const fr_setup *setup) {
    static const char *const names[][2][2] = {
        {{"glm::orthoRH_NO", "glm::orthoLH_NO"}, {"glm::perspectiveRH_NO", "glm::perspectiveLH_NO"}},
        {{"glm::orthoRH_ZO", "glm::orthoLH_ZO"}, {"glm::perspectiveRH_ZO", "glm::perspectiveLH_ZO"}},
        {{"XMMatrixOrthographicRH", "XMMatrixOrthographicLH"},
         {"XMMatrixPerspectiveFovRH", "XMMatrixPerspectiveFovLH"}},
    };
    const bool perspective = !fr_dmat4_is_affine(&setup->matrices[PROJECTION]);
    const bool left = fr_forward_sign(setup->convention) > 0;
    switch (fr_api_of(setup)) {
    case FR_API_DIRECT3D:
        return names[2][perspective][left];
    case FR_API_XNA:
        return perspective ? "Matrix.CreatePerspectiveFieldOfView" : "Matrix.CreateOrthographic";
    case FR_API_OWN:
        return perspective ? "fr_perspective" : "fr_orthographic";
    default:
        return names[setup->convention.clip_depth == FR_CLIP_ZERO_TO_W][perspective][left];
    }
}
