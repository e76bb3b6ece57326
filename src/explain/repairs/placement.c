// Mistakes in how the matrices are written down, put together and aimed.
#include "explain/frustum.h"
#include "explain/repairs/repair.h"

// Any rigid view is plausible, so only the intent or an exact aim shows that another was meant.
static bool is_likelier_view(const fr_subject *subject, const fr_setup *before, const fr_setup *after) {
    return fr_symptoms_in_numbers(subject, before) & (FR_WRONG_CAMERA | FR_VIEW_MIRRORS) ||
           fr_is_aimed_on_purpose(subject, after);
}

static bool is_symmetric(const fr_dmat4 *matrix) {
    const fr_dmat4 transposed = fr_dmat4_transposed(*matrix);
    return fr_dmat4_is_near(matrix, &transposed);
}

static void say_transposed(fr_text *text, const fr_setup *setup, fr_role role) {
    const fr_dmat4 *matrix = &setup->matrices[role];
    const bool rows = setup->convention.vectors == FR_ROW_VECTORS;
    const fr_dmat4 transposed = fr_dmat4_transposed(*matrix);
    if (fr_dmat4_is_affine(matrix)) {
        fr_say(text, " The %s's rotation turns the wrong way.", fr_role_names[role]);
    } else if (fr_dmat4_is_affine(&transposed)) {
        fr_say(text, " The %s's translation %s is in its last %s, where it changes w instead of the position.",
               fr_role_names[role], fr_phrase_of_point(fr_dmat4_row(matrix, W)).chars, rows ? "column" : "row");
    } else {
        fr_say(text, " The %s makes w from %.4g times z; the %.4g that should do that is across the diagonal.",
               fr_role_names[role], ENTRY(*matrix, W, Z), ENTRY(*matrix, Z, W));
    }
}

static void advise_transposed(const fr_attempt *attempt) {
    static const char *const uploads[] = {
        [FR_API_OPENGL] = "glUniformMatrix4fv reads columns unless its transpose argument is GL_TRUE",
        [FR_API_DIRECT3D] = "HLSL reads a constant buffer by columns unless the matrix is row_major",
        [FR_API_XNA] = "a Matrix has its translation in M41 to M43, and EffectParameter.SetValue needs no transpose",
        [FR_API_VULKAN] = "a shader reads a buffer by columns unless the matrix is row_major",
        [FR_API_WEBGPU] = "WGSL reads a mat4x4f by columns",
        [FR_API_METAL] = "a float4x4 is made of columns, in simd and in the shader",
        [FR_API_UNITY] = "a Matrix4x4 has its translation in m03 to m23, and its constructor takes columns",
        [FR_API_OWN] = "check whether it is stored by rows or by columns",
    };
    const fr_setup *setup = attempt->setup;
    fr_advice *advice = attempt->advice;
    const bool rows = setup->convention.vectors == FR_ROW_VECTORS;
    const char *upload = uploads[fr_api_of(setup)];
    if (attempt->variant < ROLE_COUNT) {
        fr_say(&advice->message, "The %s matrix is transposed.", fr_role_names[attempt->variant]);
        say_transposed(&advice->message, setup, (fr_role)attempt->variant);
        fr_say(&advice->fix, "Transpose the %s matrix, or remove a transpose on its way to the shader: %s.",
               fr_role_names[attempt->variant], upload);
        return;
    }
    fr_say(&advice->message, "The matrices are written for %s vectors, but the shader multiplies %s vectors.",
           rows ? "column" : "row", rows ? "row" : "column");
    say_transposed(&advice->message, setup, is_symmetric(&setup->matrices[PROJECTION]) ? VIEW : PROJECTION);
    fr_say(&advice->fix, "Multiply from the other side, as %s, or transpose every matrix: %s.",
           fr_code_for_product(setup->order, !rows).chars, upload);
}

bool fr_repair_transposed(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const bool all = attempt->variant == ROLE_COUNT;
    if (attempt->advice) {
        advise_transposed(attempt);
    }
    const fr_setup before = *setup;
    int changed = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (all || role == attempt->variant) {
            changed += !is_symmetric(&setup->matrices[role]);
            setup->matrices[role] = fr_dmat4_transposed(setup->matrices[role]);
            if (fr_matrix_looks_transposed(setup, (fr_role)role)) {
                return false;
            }
        }
    }
    if (all || attempt->variant == PROJECTION) {
        setup->rounding = fr_dmat4_transposed(setup->rounding);
    }
    *attempt->is_guess = !(fr_symptoms_in_numbers(attempt->subject, &before) & FR_ANY_TRANSPOSED) &&
                         !is_likelier_view(attempt->subject, &before, setup);
    return changed >= (all ? 2 : 1);
}

bool fr_repair_order(const fr_attempt *attempt) {
    const fr_matrix_order given = attempt->setup->order;
    attempt->setup->order = FR_ORDER_MVP;
    fr_advice *advice = attempt->advice;
    if (advice) {
        const fr_role *roles = fr_order_roles[given];
        const bool rows = attempt->setup->convention.vectors == FR_ROW_VECTORS;
        fr_say(&advice->message,
               "The matrices are multiplied in the %s order. In %s the one next to the vertex acts first, so it meets "
               "the %s, then the %s, then the %s.",
               given == FR_ORDER_PVM ? "reverse" : "wrong", fr_code_for_product(given, rows).chars,
               fr_role_names[roles[0]], fr_role_names[roles[1]], fr_role_names[roles[2]]);
        fr_say(&advice->fix, "Write %s.", fr_code_for_product(FR_ORDER_MVP, rows).chars);
    }
    return given != FR_ORDER_MVP;
}

bool fr_repair_pose(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_setup before = *setup;
    const fr_dmat4 *pose = &before.matrices[VIEW];
    if (!fr_dmat4_is_affine(pose) || !fr_dmat4_invert(*pose, &setup->matrices[VIEW])) {
        return false;
    }
    fr_advice *advice = attempt->advice;
    if (advice) {
        fr_say(&advice->message,
               "The view matrix is the camera's pose, and not its inverse. It puts the camera %s. Inverted, it puts it "
               "%s%s.",
               fr_phrase_of_viewpoint(&before).chars, fr_phrase_of_viewpoint(setup).chars,
               setup->intent.eye ? ", as you meant" : "");
        fr_say(&advice->fix, "Use the inverse of the camera-to-world matrix as the view, or build the view with %s.",
               fr_name_of_look_at(setup));
    }
    *attempt->is_guess = !is_likelier_view(attempt->subject, &before, setup);
    return !fr_dmat4_is_near(pose, &setup->matrices[VIEW]);
}

static const char *name_of_forward(double forward) {
    return forward > 0 ? "+Z" : "-Z";
}

static void advise_view_axes(const fr_attempt *attempt) {
    static const char *const axes[] = {"", "x", "y", "x and y", "z", "x and z", "y and z"};
    const fr_setup *setup = attempt->setup;
    fr_advice *advice = attempt->advice;
    const double forward = fr_forward_sign(setup->convention);
    const char *lines = setup->convention.vectors == FR_ROW_VECTORS ? "column" : "row";
    if (!(attempt->variant >> Z & 1)) {
        fr_say(&advice->message, "The view matrix %s, so the picture is %s and every triangle's winding is reversed.",
               fr_dmat4_determinant3(&setup->matrices[VIEW]) < 0 ? "is a mirror, with a negative determinant"
                                                                 : "lacks the mirror that this convention's has",
               attempt->variant >> Y & 1 ? "upside down" : "mirrored left to right");
    } else if (!fr_setup_has_view(setup)) {
        fr_say(&advice->message,
               "The geometry is placed for a camera that looks along %s, but this one looks along %s.",
               name_of_forward(-forward), name_of_forward(forward));
        fr_say(&advice->fix, "Negate the geometry's %s after the model matrix, or give it a view built with %s.",
               axes[attempt->variant], fr_name_of_look_at(setup));
        return;
    } else {
        fr_say(&advice->message,
               "The view matrix is for a camera that looks along %s, but here it must look along %s. It is %s, with "
               "its back to the geometry.",
               name_of_forward(-forward), name_of_forward(forward), fr_phrase_of_viewpoint(setup).chars);
    }
    if (fr_api_of(setup) == FR_API_UNITY && attempt->variant == 1 << Z) {
        fr_say(&advice->fix,
               "Use the camera's worldToCameraMatrix, which is its transform's worldToLocalMatrix with the "
               "z row negated.");
        return;
    }
    fr_say(&advice->fix, "Build the view with %s, or negate its %s %s%s.", fr_name_of_look_at(setup),
           axes[attempt->variant], lines, attempt->variant & (attempt->variant - 1) ? "s" : "");
}

bool fr_repair_view_axes(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const bool turns_round = attempt->variant >> Z & 1;
    if (!fr_dmat4_is_affine(&setup->matrices[VIEW]) || (!turns_round && !fr_view_mirrors(setup))) {
        return false;
    }
    if (attempt->advice) {
        advise_view_axes(attempt);
    }
    const fr_setup before = *setup;
    // With no view matrix it is the geometry that was placed for the other hand.
    const fr_role role = fr_setup_has_view(setup) ? VIEW : MODEL;
    for (int axis = 0; axis < 3; axis++) {
        fr_dmat4_scale_row(&setup->matrices[role], axis, attempt->variant >> axis & 1 ? -1 : 1);
    }
    *attempt->is_guess = !is_likelier_view(attempt->subject, &before, setup);
    return true;
}

static void advise_projection_hand(const fr_attempt *attempt, const fr_projection_params *params) {
    const fr_setup *setup = attempt->setup;
    fr_advice *advice = attempt->advice;
    const double forward = fr_forward_sign(setup->convention);
    if (attempt->variant == X) {
        fr_say(&advice->message, "The projection's x scale is %.4g, so the picture is mirrored left to right.",
               params->scale[X]);
        fr_say(&advice->fix, "Negate the projection's [0][0], or exchange its left and right.");
        return;
    }
    fr_say(&advice->message, "The projection is for a camera that looks along %s, but this one looks along %s",
           name_of_forward(-forward), name_of_forward(forward));
    if (params->perspective) {
        fr_say(&advice->message, ": it sets w to %sz, which is negative for all that is ahead.",
               forward > 0 ? "-" : "+");
    } else {
        fr_say(&advice->message, ", so its volume lies on the wrong side of the eye.");
    }
    fr_say(&advice->fix, "Build the projection with %s, or negate %s.", fr_name_of_projection(setup),
           attempt->variant == W ? "the entry that copies z to w" : "every entry that multiplies z");
}

bool fr_repair_projection_hand(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    fr_dmat4 *projection = &setup->matrices[PROJECTION];
    const fr_projection_params params = fr_setup_projection(setup);
    const bool backwards = params.perspective && params.forward != fr_forward_sign(setup->convention);
    const bool fits[] = {
        [X] = params.scale[X] < 0, [Z] = backwards || (params.known && !params.perspective), [W] = backwards};
    if (!fits[attempt->variant]) {
        return false;
    }
    const uint32_t signs = FR_LOOKS_BACKWARDS | FR_X_NEGATED | FR_DEPTH_BACKWARDS | FR_WRONG_PLANES;
    *attempt->is_guess = !(fr_symptoms_in_numbers(attempt->subject, setup) & signs);
    if (attempt->advice) {
        advise_projection_hand(attempt, &params);
    }
    if (attempt->variant != Z) {
        fr_dmat4_scale_row(projection, attempt->variant, -1);
        return true;
    }
    for (int to = 0; to < 4; to++) {
        ENTRY(*projection, to, Z) *= -1;
    }
    return true;
}
