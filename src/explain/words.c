#include "explain/words.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// A fix is code to paste, so its numbers have a point whatever the host's locale is. No sentence has a bare comma
// between two digits.
__attribute__((format(FR_PRINTF_STYLE, 3, 0))) static void print(char *text, size_t room, const char *format,
                                                                 va_list arguments) {
    (void)vsnprintf(text, room, format, arguments);
    for (char *comma = text; (comma = strchr(comma, ',')); comma++) {
        if (comma > text && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1])) {
            *comma = '.';
        }
    }
}

void fr_say(fr_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(text->chars + text->length, sizeof text->chars - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(text->chars + text->length);
}

FR_PRINTF(1) static fr_phrase phrase(const char *format, ...) {
    fr_phrase made;
    va_list arguments;
    va_start(arguments, format);
    print(made.chars, sizeof made.chars, format, arguments);
    va_end(arguments);
    return made;
}

fr_phrase fr_phrase_of_point(fr_dvec3 point) {
    const double noise = 1e-5 * fr_dvec3_length(point);
    return phrase("(%.4g, %.4g, %.4g)", fabs(point.x) > noise ? point.x : 0, fabs(point.y) > noise ? point.y : 0,
                  fabs(point.z) > noise ? point.z : 0);
}

fr_phrase fr_phrase_of_viewpoint(const fr_setup *setup) {
    fr_dmat4 pose;
    if (!fr_dmat4_is_affine(&setup->matrices[VIEW]) || !fr_dmat4_invert(setup->matrices[VIEW], &pose)) {
        return (fr_phrase){""};
    }
    const fr_dvec3 ahead = fr_dmat4_transform_direction(pose, (fr_dvec3){0, 0, fr_forward_sign(setup->convention)});
    return phrase("at %s, looking along %s", fr_phrase_of_point(fr_dmat4_transform_point(pose, (fr_dvec3){0})).chars,
                  fr_phrase_of_point(fr_dvec3_normalize(ahead)).chars);
}

fr_phrase fr_phrase_of_distance(double distance) {
    const bool is_long = fabs(distance) >= 9999 && fabs(distance) < 1e9;
    return isinf(distance) ? phrase("infinity") : phrase(is_long ? "%.0f" : "%.4g", distance + 0.0);
}

fr_phrase fr_phrase_of_planes(fr_depth_planes planes) {
    return phrase("near %s and far %s", fr_phrase_of_distance(planes.near).chars,
                  fr_phrase_of_distance(planes.far).chars);
}

fr_phrase fr_phrase_of_count(uint64_t count, const char *one, const char *many) {
    return phrase("%" PRIu64 " %s", count, count == 1 ? one : many);
}

const char *fr_name_of_winding(fr_winding winding) {
    return winding == FR_CLOCKWISE ? "clockwise" : "counter-clockwise";
}

// By fr_api, without each API's prefix.
static const char *const compare_names[][FR_API_OWN + 1] = {
    [FR_COMPARE_NEVER] = {"NEVER", "NEVER", "Never", "NEVER", "never", "never", "Never", "never"},
    [FR_COMPARE_LESS] = {"LESS", "LESS", "Less", "LESS", "less", "less", "Less", "less"},
    [FR_COMPARE_EQUAL] = {"EQUAL", "EQUAL", "Equal", "EQUAL", "equal", "equal", "Equal", "equal"},
    [FR_COMPARE_LESS_EQUAL] = {"LEQUAL", "LESS_EQUAL", "LessEqual", "LESS_OR_EQUAL", "less-equal", "lessEqual",
                               "LEqual", "less or equal"},
    [FR_COMPARE_GREATER] = {"GREATER", "GREATER", "Greater", "GREATER", "greater", "greater", "Greater", "greater"},
    [FR_COMPARE_NOT_EQUAL] = {"NOTEQUAL", "NOT_EQUAL", "NotEqual", "NOT_EQUAL", "not-equal", "notEqual", "NotEqual",
                              "not equal"},
    [FR_COMPARE_GREATER_EQUAL] = {"GEQUAL", "GREATER_EQUAL", "GreaterEqual", "GREATER_OR_EQUAL", "greater-equal",
                                  "greaterEqual", "GEqual", "greater or equal"},
    [FR_COMPARE_ALWAYS] = {"ALWAYS", "ALWAYS", "Always", "ALWAYS", "always", "always", "Always", "always"},
};

const char *fr_name_of_compare(fr_compare compare) {
    return compare_names[compare][FR_API_OWN];
}

// ---- The APIs -------------------------------------------------------------------------------------------------------

// Tells the API by the fields of its preset that a user is least likely to have changed.
fr_api fr_api_of(const fr_setup *setup) {
    const fr_convention convention = setup->convention;
    if (convention.dialect) {
        return convention.dialect == FR_DIALECT_METAL ? FR_API_METAL : FR_API_UNITY;
    }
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

// Chooses among literals, so that the compiler still checks those that are formats.
#define BY_API(setup, opengl, direct3d, xna, vulkan, webgpu, metal, unity, own)                                        \
    (fr_api_of(setup) == FR_API_OPENGL     ? (opengl)                                                                  \
     : fr_api_of(setup) == FR_API_DIRECT3D ? (direct3d)                                                                \
     : fr_api_of(setup) == FR_API_XNA      ? (xna)                                                                     \
     : fr_api_of(setup) == FR_API_VULKAN   ? (vulkan)                                                                  \
     : fr_api_of(setup) == FR_API_WEBGPU   ? (webgpu)                                                                  \
     : fr_api_of(setup) == FR_API_METAL    ? (metal)                                                                   \
     : fr_api_of(setup) == FR_API_UNITY    ? (unity)                                                                   \
                                           : (own))

const char *fr_name_of_api(const fr_setup *setup) {
    return BY_API(setup, "OpenGL", "Direct3D", "XNA", "Vulkan", "WebGPU", "Metal", "Unity", "this pipeline");
}

const char *fr_code_for_front_face(const fr_setup *setup) {
    static const char *const codes[][2] = {
        {"glFrontFace(GL_CCW)", "glFrontFace(GL_CW)"},
        {"FrontCounterClockwise = TRUE in the rasterizer state",
         "FrontCounterClockwise = FALSE in the rasterizer state"},
        {"RasterizerState.CullClockwise", "RasterizerState.CullCounterClockwise"},
        {"frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE", "frontFace = VK_FRONT_FACE_CLOCKWISE"},
        {"frontFace: \"ccw\"", "frontFace: \"cw\""},
        {"setFrontFacing(.counterClockwise)", "setFrontFacing(.clockwise)"},
        {"GL.invertCulling = true", "GL.invertCulling = false"},
        {"counter-clockwise front faces", "clockwise front faces"},
    };
    const fr_api api = fr_api_of(setup);
    const bool culls_front = api == FR_API_XNA && setup->cull != FR_CULL_BACK; // XNA names only the culled winding
    return codes[api][(setup->front_face == FR_CLOCKWISE) != culls_front];
}

fr_phrase fr_code_for_depth_compare(const fr_setup *setup) {
    return phrase(BY_API(setup, "glDepthFunc(GL_%s)", "DepthFunc = D3D11_COMPARISON_%s",
                         "DepthBufferFunction = CompareFunction.%s", "depthCompareOp = VK_COMPARE_OP_%s",
                         "depthCompare: \"%s\"", "depthCompareFunction = .%s", "ZTest %s", "the test \"%s\""),
                  compare_names[setup->depth_compare][fr_api_of(setup)]);
}

fr_phrase fr_code_for_clear_depth(const fr_setup *setup) {
    return phrase(BY_API(setup, "glClearDepth(%g)", "ClearDepthStencilView with a depth of %g",
                         "GraphicsDevice.Clear with a depth of %g", "a clear value with depthStencil.depth = %g",
                         "depthClearValue: %g", "depthAttachment.clearDepth = %g", "GL.Clear with a depth of %g",
                         "a depth buffer cleared to %g"),
                  setup->clear_depth);
}

fr_phrase fr_code_for_depth_range(const fr_setup *setup) {
    return phrase(BY_API(setup, "glDepthRange(%g, %g)", "MinDepth = %g and MaxDepth = %g in the viewport",
                         "Viewport.MinDepth = %g and Viewport.MaxDepth = %g",
                         "minDepth = %g and maxDepth = %g in the VkViewport",
                         "minDepth %g and maxDepth %g in setViewport", "znear = %g and zfar = %g in the MTLViewport",
                         "depths from %g to %g, as Unity has them", "window depths from %g to %g"),
                  setup->viewport.min_depth, setup->viewport.max_depth);
}

fr_phrase fr_code_for_viewport(const fr_setup *setup) {
    const fr_viewport v = setup->viewport;
    return phrase(BY_API(setup, "glViewport(%g, %g, %g, %g)", "D3D11_VIEWPORT{%g, %g, %g, %g, 0, 1}",
                         "new Viewport(%g, %g, %g, %g)", "VkViewport{%g, %g, %g, %g, 0, 1}",
                         "setViewport(%g, %g, %g, %g, 0, 1)",
                         "MTLViewport(originX: %g, originY: %g, width: %g, height: %g, znear: 0, zfar: 1)",
                         "camera.pixelRect = new Rect(%g, %g, %g, %g)", "the viewport (%g, %g, %g, %g)"),
                  v.x, v.y, v.width, v.height);
}

fr_phrase fr_code_for_scissor(const fr_setup *setup) {
    const fr_rect r = setup->scissor;
    const long long to_corner = fr_api_of(setup) == FR_API_DIRECT3D; // it takes the far corner, and the others a size
    return phrase(BY_API(setup, "glScissor(%d, %d, %lld, %lld)",
                         "RSSetScissorRects with D3D11_RECT{%d, %d, %lld, %lld}",
                         "ScissorRectangle = new Rectangle(%d, %d, %lld, %lld)",
                         "vkCmdSetScissor with VkRect2D{{%d, %d}, {%lld, %lld}}", "setScissorRect(%d, %d, %lld, %lld)",
                         "setScissorRect(MTLScissorRect(x: %d, y: %d, width: %lld, height: %lld))",
                         "EnableScissorRect(new Rect(%d, %d, %lld, %lld))", "the scissor (%d, %d, %lld, %lld)"),
                  r.x, r.y, r.width + (to_corner * r.x), r.height + (to_corner * r.y));
}

fr_phrase fr_code_for_product(fr_matrix_order order, bool row_vectors) {
    const fr_role *roles = fr_order_roles[order];
    return phrase(row_vectors ? "v * %s * %s * %s" : "%s * %s * %s * v", fr_role_names[roles[row_vectors ? 0 : 2]],
                  fr_role_names[roles[1]], fr_role_names[roles[row_vectors ? 2 : 0]]);
}

const char *fr_name_of_look_at(const fr_setup *setup) {
    const bool left = setup->convention.world == FR_LEFT_HANDED;
    const char *glm = left ? "glm::lookAtLH" : "glm::lookAtRH";
    return BY_API(setup, glm, left ? "XMMatrixLookAtLH" : "XMMatrixLookAtRH", "Matrix.CreateLookAt", glm, glm,
                  left ? "a left-handed look-at" : "a right-handed look-at", "the camera's worldToCameraMatrix",
                  "fr_look_at");
}

const char *fr_name_of_aiming(const fr_setup *setup) {
    return fr_api_of(setup) == FR_API_UNITY ? "transform.LookAt" : fr_name_of_look_at(setup);
}

const char *fr_name_of_translation(const fr_setup *setup) {
    return BY_API(setup, "glm::translate", "XMMatrixTranslation", "Matrix.CreateTranslation", "glm::translate",
                  "glm::translate", "the model matrix's columns.3", "transform.position", "fr_mat4_translation");
}

const char *fr_name_of_scaling(const fr_setup *setup) {
    return BY_API(setup, "glm::scale", "XMMatrixScaling", "Matrix.CreateScale", "glm::scale", "glm::scale",
                  "a diagonal float4x4", "transform.localScale", "fr_mat4_scaling");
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
    const char *glm = names[setup->convention.clip_depth == FR_CLIP_ZERO_TO_W][perspective][left];
    return BY_API(setup, glm, names[2][perspective][left],
                  perspective ? "Matrix.CreatePerspectiveFieldOfView" : "Matrix.CreateOrthographic", glm, glm,
                  left ? "a left-handed projection for 0 to 1" : "a right-handed projection for 0 to 1",
                  perspective ? "Matrix4x4.Perspective" : "Matrix4x4.Ortho",
                  perspective ? "fr_perspective" : "fr_orthographic");
}
