// Places the two squares that lie on the ground: the grid, and the one that shows the scene's shadow.
#include "base/image.h"
#include "frame/steps.h"
#include "math/scalar.h"

#define GRID_REACH 1.6     // of the scene's diagonal
#define GRID_SINK 0.002    // likewise: it lies this far under the scene, so that a floor hides it cleanly
#define GROUND_SINK 0.0005 // and its shadow this far
#define CELLS_BETWEEN_BOLD 10

// The greatest power of ten that is at most `limit`.
static double power_of_ten_below(double limit) {
    double length = 1;
    while (length > limit) {
        length /= 10;
    }
    while (length * 10 <= limit) {
        length *= 10;
    }
    return length;
}

static void set_column(fr_dmat4 *matrix, int column, fr_dvec3 v) {
    matrix->m[4 * column] = v.x;
    matrix->m[4 * column + 1] = v.y;
    matrix->m[4 * column + 2] = v.z;
}

// Places a square on the ground. Seen from below it has no shadow.
static fr_frame_grid lay_square(const fr_frame *frame, const fr_frame_view *view, fr_ground place, float shadow_alpha) {
    const fr_dvec3 normal = fr_basis_to_local(view->axes, place.axes.up);
    const fr_dvec3 center = fr_view_point(view, place.centre);
    fr_dmat4 square_to_view = {.m[15] = 1};
    set_column(&square_to_view, 0, fr_basis_to_local(view->axes, fr_dvec3_scale(place.axes.right, place.right_radius)));
    set_column(&square_to_view, 1, fr_basis_to_local(view->axes, fr_dvec3_scale(place.axes.back, place.back_radius)));
    set_column(&square_to_view, 2, fr_dvec3_scale(normal, -place.right_radius));
    set_column(&square_to_view, 3, center);
    const bool from_above = view->orthographic ? normal.z > 0 : fr_dvec3_dot(normal, center) < 0;
    const fr_image *color = frame->outputs[FR_TARGET_COLOR];
    return (fr_frame_grid){
        .square_to_clip = fr_mat4_from(fr_dmat4_then(square_to_view, fr_dmat4_from(view->view_to_clip))),
        .square_to_view = fr_mat4_from(square_to_view),
        .normal = fr_vec3_from(normal),
        .shadow_alpha = from_above ? shadow_alpha : 0,
        .is_blended_in_srgb = color && fr_format_has_bytes(color->format) && frame->background.w < 1 && !frame->has_sky,
    };
}

void fr_frame_plan_grid(fr_frame *frame, const fr_scene_summary *scene, const fr_render_desc *desc) {
    const fr_basis ground = fr_frame_ground_axes(scene, desc);
    const double diagonal = fr_scene_diagonal(scene);
    fr_dvec3 middle = fr_basis_to_local(ground, fr_scene_middle(scene));
    for (int i = 0; i < 8; i++) {
        middle.y = fmin(middle.y, fr_dvec3_dot(fr_scene_corner(scene, i), ground.up) - GRID_SINK * diagonal);
    }
    const double reach = GRID_REACH * diagonal;
    const double cell = power_of_ten_below(diagonal / 4);
    fr_frame_grid *grid = &frame->grid;
    *grid = lay_square(frame, &frame->view, (fr_ground){fr_basis_to_world(ground, middle), ground, reach, reach}, 0.6F);
    grid->cells = (float)(reach / cell);
    grid->middle =
        (fr_vec2){(float)fmod(middle.x / cell, CELLS_BETWEEN_BOLD), (float)fmod(middle.z / cell, CELLS_BETWEEN_BOLD)};
    grid->cells_between_bold = CELLS_BETWEEN_BOLD;
    grid->color = fr_linear_color(0x9a9a9a); // shows on white and on black
    grid->fine_alpha = 0.25F;
    grid->bold_alpha = 0.7F;
    // Only black layers blend alike in sRGB and in linear light. Over white, these fainter black lines look like the
    // grey.
    if (grid->is_blended_in_srgb && frame->ground_size) {
        grid->fine_alpha *= 1 - grid->color.x;
        grid->bold_alpha *= 1 - grid->color.x;
        grid->color = (fr_vec3){0};
    }
}

// The shadow is never quite black, since some light would bounce into it.
void fr_frame_place_ground(fr_frame *frame, const fr_scene_summary *scene, const fr_frame_view *view) {
    fr_ground place = frame->ground_place;
    place.centre = fr_dvec3_add_scaled(place.centre, place.axes.up, -GROUND_SINK * fr_scene_diagonal(scene));
    frame->ground = lay_square(frame, view, place, 0.88F);
}
