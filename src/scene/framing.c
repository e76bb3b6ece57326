// Placing a camera so that the scene fills the picture. Each side of the frustum is a plane of known direction, so the
// tightest frustum is the one whose sides are pushed in until they touch the scene's convex hull.
#include "base/error.h"
#include "base/limits.h"
#include "math/scalar.h"
#include "scene/camera.h"
#include "scene/framed.h"
#include "scene/ground.h"
#include "scene/hull.h"

#define DEFAULT_MARGIN 0.05
#define DEGREES (FR_PI / 180)

// The eye stays this share of the scene's diagonal clear of it, even of a spike that points straight at the camera.
#define CLEARANCE 1e-3
// A view counts as from straight above or below when the cosine of its elevation is less than this.
#define OVERHEAD_COSINE 1e-6

// The request, with its defaults filled in. `pivot` and `axes` are the frame in which the rest of this file works.
typedef struct framing {
    fr_framing_desc desc;
    fr_dvec3 pivot; // the target, before any centring
    fr_basis axes;
    double diagonal, clearance;
    bool only_framed; // false if no vertex is framed; all that are shown then count
    fr_hull *hull;
    fr_ground ground;           // of the same pose, if it is asked for
    FR_ARRAY(fr_dvec3) outline; // in place of the hull: the outermost points of many poses
} framing;

// On a turntable, a circle about the axis holds the ellipse at every angle.
static fr_dvec3 furthest_on_ground(const framing *f, fr_dvec3 direction) {
    const fr_ground *ground = &f->ground;
    fr_dvec3 centre = fr_basis_to_local(ground->axes, fr_dvec3_sub(ground->centre, f->pivot));
    fr_dvec3 radii = {ground->right_radius, 0, ground->back_radius};
    if (f->desc.turntable) {
        radii.x = radii.z = fmax(radii.x, radii.z) + fr_dvec3_length((fr_dvec3){centre.x, 0, centre.z});
        centre.x = centre.z = 0;
    }
    const fr_dvec3 toward = fr_basis_to_local(ground->axes, fr_basis_to_world(f->axes, direction));
    const fr_dvec3 on_circle = fr_dvec3_normalize((fr_dvec3){toward.x * radii.x, 0, toward.z * radii.z});
    const fr_dvec3 point = {centre.x + on_circle.x * radii.x, centre.y, centre.z + on_circle.z * radii.z};
    return fr_basis_to_local(f->axes, fr_basis_to_world(ground->axes, point));
}

static fr_dvec3 furthest(const framing *f, fr_dvec3 direction) {
    if (f->hull) {
        const fr_dvec3 vertex = fr_hull_furthest(f->hull, direction);
        const fr_dvec3 shadow = f->desc.ground ? furthest_on_ground(f, direction) : vertex;
        return fr_dvec3_dot(shadow, direction) > fr_dvec3_dot(vertex, direction) ? shadow : vertex;
    }
    fr_dvec3 best = {0};
    for (size_t i = 0; i < f->outline.count; i++) {
        const fr_dvec3 point = f->outline.items[i];
        best = i == 0 || fr_dvec3_dot(point, direction) > fr_dvec3_dot(best, direction) ? point : best;
    }
    return best;
}

// ---- The request ----------------------------------------------------------------------------------------------------

static fr_status check_places(const fr_framing_desc *desc, fr_error *error) {
    if ((unsigned)desc->view > FR_VIEW_ANGLES) {
        return FR_INVALID(error, "view", " is %d, which is not an fr_view", (int)desc->view);
    }
    if (!isfinite(desc->azimuth) || !isfinite(desc->elevation)) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%s is not finite", isfinite(desc->azimuth) ? "elevation" : "azimuth");
    }
    FR_TRY(desc->eye ? fr_camera_check_finite(*desc->eye, "eye", error) : FR_OK);
    FR_TRY(desc->target ? fr_camera_check_finite(*desc->target, "target", error) : FR_OK);
    return fr_camera_check_finite(desc->up, "up", error);
}

static fr_status check_picture(const fr_framing_desc *desc, fr_error *error) {
    if (!(desc->aspect >= 0) || isinf(desc->aspect)) {
        return FR_INVALID(error, "aspect", " is %g, but must be finite and above 0", desc->aspect);
    }
    if (desc->has_margin && !(desc->margin >= 0 && desc->margin < 0.5)) {
        return FR_INVALID(error, "margin", " is %g, but must be from 0 to below 0.5", desc->margin);
    }
    return fr_camera_check_lens(desc->fov_y, "fov_y", desc->ortho_height, "ortho_height", error);
}

static fr_framing_desc with_defaults(fr_framing_desc desc, const fr_scene *scene) {
    desc.up = fr_dvec3_is_zero(desc.up) ? scene->up : desc.up;
    desc.aspect = desc.aspect > 0 ? desc.aspect : 1;
    desc.fov_y = desc.fov_y > 0 ? desc.fov_y : FR_DEFAULT_FOV_Y;
    desc.orthographic = desc.orthographic || desc.ortho_height > 0;
    desc.margin = desc.has_margin ? desc.margin : DEFAULT_MARGIN;
    return desc;
}

static fr_basis view_axes(const fr_framing_desc *desc) {
    const struct {
        double azimuth, elevation;
    } views[] = {
        // Three unequal angles to a cube's faces, so that a light at the camera gives each its own shade.
        [FR_VIEW_THREE_QUARTERS] = {32 * DEGREES, 22 * DEGREES},
        [FR_VIEW_FRONT] = {0, 0},
        [FR_VIEW_BACK] = {FR_PI, 0},
        [FR_VIEW_LEFT] = {-FR_PI / 2, 0},
        [FR_VIEW_RIGHT] = {FR_PI / 2, 0},
        [FR_VIEW_TOP] = {0, FR_PI / 2},
        [FR_VIEW_BOTTOM] = {0, -FR_PI / 2},
        [FR_VIEW_ISO] = {FR_PI / 4, 0.6154797086703874}, // atan(1 / sqrt 2), along a cube's diagonal
        [FR_VIEW_ANGLES] = {desc->azimuth, desc->elevation},
    };
    const fr_basis front = fr_basis_front(desc->up);
    const fr_dvec3 raised = fr_turn_about(front.back, front.right, -views[desc->view].elevation);
    return fr_basis_from_back_and_right(fr_turn_about(raised, front.up, views[desc->view].azimuth),
                                        fr_turn_about(front.right, front.up, views[desc->view].azimuth));
}

static fr_bounds bounds_of(const fr_scene *scene) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    return (fr_bounds){summary.bounds_min, summary.bounds_max};
}

static framing framing_of(const fr_scene *scene, const fr_framing_desc *desc, fr_bounds framed) {
    const fr_bounds bounds = fr_bounds_is_empty(framed) ? bounds_of(scene) : framed;
    const fr_dvec3 size = fr_dvec3_sub(bounds.max, bounds.min);
    framing f = {
        .desc = with_defaults(*desc, scene),
        .pivot = desc->target ? *desc->target : fr_dvec3_add_scaled(bounds.min, size, 0.5),
        .diagonal = fr_dvec3_length(size),
        .only_framed = !fr_bounds_is_empty(framed),
    };
    // A lone point has no scale to go by, and far from the origin a step must be long enough to survive rounding.
    f.clearance = fmax(f.diagonal > 0 ? CLEARANCE * f.diagonal : 1, 0x1p-40 * fr_dvec3_length(f.pivot));
    f.axes = view_axes(&f.desc);
    if (desc->eye) {
        if (!desc->target && fr_dvec3_distance(f.pivot, *desc->eye) < f.clearance) {
            // From the very middle of the scene there is no looking at it, so look along the view.
            f.pivot = fr_dvec3_add_scaled(*desc->eye, f.axes.back, -fmax(f.diagonal / 2, f.clearance));
        }
        f.axes = fr_basis_looking(fr_dvec3_sub(f.pivot, *desc->eye), f.desc.up);
    }
    return f;
}

// ---- One direction of the picture -----------------------------------------------------------------------------------

// Two opposite sides of the frustum, touching the hull. They lean out by `slope` for each unit ahead of the eye.
typedef struct wedge {
    fr_dvec3 across; // X or Y
    double slope;
    double low, low_z, high, high_z; // the two points touched, along `across` and Z
} wedge;

static wedge wedge_around(const framing *f, fr_dvec3 across, double slope) {
    const fr_dvec3 lean = {0, 0, slope};
    const fr_dvec3 low = furthest(f, fr_dvec3_sub(lean, across));
    const fr_dvec3 high = furthest(f, fr_dvec3_add(lean, across));
    return (wedge){across, slope, fr_dvec3_dot(low, across), low.z, fr_dvec3_dot(high, across), high.z};
}

// The wedge's middle, and its half width where it crosses Z = 0.
typedef struct span {
    double middle, half_width;
} span;

// Unless it may be centred, the span is widened to be symmetric about the pivot.
static span span_of(wedge sides, bool centred) {
    const double low = sides.low - sides.slope * sides.low_z;
    const double high = sides.high + sides.slope * sides.high_z;
    return centred ? (span){(low + high) / 2, (high - low) / 2} : (span){0, fmax(high, -low)};
}

// Where an eye at `eye_z` sees as much space on one side of the hull as on the other. Further back than the wedge's own
// apex, that takes the narrower wedge whose apex is at `eye_z`: Newton's method finds its slope in a few steps.
static double balanced_middle(const framing *f, wedge sides, double eye_z) {
    for (int step = 0; step < 16; step++) {
        const double slope = (sides.high - sides.low) / ((eye_z - sides.low_z) + (eye_z - sides.high_z));
        if (fabs(slope - sides.slope) <= 1e-9 * sides.slope) {
            break;
        }
        sides = wedge_around(f, sides.across, slope);
    }
    return span_of(sides, true).middle;
}

// ---- The camera -----------------------------------------------------------------------------------------------------

typedef struct placement {
    fr_dvec3 eye; // in the framing's frame
    double ortho_height;
} placement;

static const fr_dvec3 x_axis = {1, 0, 0};
static const fr_dvec3 y_axis = {0, 1, 0};

static bool may_centre(const framing *f) {
    return !f->desc.eye && !f->desc.target;
}

static double filled_share(const framing *f) {
    return 1 - 2 * f->desc.margin;
}

static double vertical_slope(const framing *f) {
    return fr_tan(f->desc.fov_y / 2) * filled_share(f);
}

static placement place_perspective(const framing *f, double nearest_z) {
    const double slope = vertical_slope(f);
    const wedge x = wedge_around(f, x_axis, slope * f->desc.aspect);
    const wedge y = wedge_around(f, y_axis, slope);
    const double apex_z =
        fmax(span_of(x, may_centre(f)).half_width / x.slope, span_of(y, may_centre(f)).half_width / y.slope);
    fr_dvec3 eye = {.z = fmax(apex_z, nearest_z + f->clearance)};
    if (may_centre(f)) {
        eye.x = balanced_middle(f, x, eye.z);
        eye.y = balanced_middle(f, y, eye.z);
    }
    return (placement){.eye = eye};
}

static placement place_orthographic(const framing *f, double nearest_z) {
    const span x = span_of(wedge_around(f, x_axis, 0), may_centre(f));
    const span y = span_of(wedge_around(f, y_axis, 0), may_centre(f));
    const double height = 2 * fmax(x.half_width / f->desc.aspect, y.half_width) / filled_share(f);
    return (placement){
        .eye = {x.middle, y.middle, nearest_z + fmax(f->diagonal / 2, f->clearance)},
        .ortho_height = f->desc.ortho_height > 0 ? f->desc.ortho_height : fmax(height, f->clearance),
    };
}

// A point on the line of sight, in the framing's frame.
static fr_dvec3 centred_target(const framing *f, fr_dvec3 eye, double nearest_z) {
    if (f->desc.turntable) {
        // The target carries the axis with it, so it may only slide along that.
        const fr_dvec3 axis = fr_basis_to_local(f->axes, fr_dvec3_normalize(f->desc.up));
        return fr_dvec3_scale(axis, fabs(axis.y) < OVERHEAD_COSINE ? 0 : eye.y / axis.y);
    }
    const double furthest_z = furthest(f, (fr_dvec3){0, 0, -1}).z;
    return (fr_dvec3){eye.x, eye.y, (nearest_z + furthest_z) / 2};
}

static void fit(const framing *f, fr_camera *camera) {
    const double nearest_z = furthest(f, (fr_dvec3){0, 0, 1}).z;
    const placement placed = f->desc.orthographic ? place_orthographic(f, nearest_z) : place_perspective(f, nearest_z);
    camera->ortho_height = placed.ortho_height;
    if (f->desc.eye) {
        return;
    }
    fr_dvec3 target = {0};
    if (may_centre(f)) {
        target = centred_target(f, placed.eye, nearest_z);
        camera->target = fr_dvec3_add(f->pivot, fr_basis_to_world(f->axes, target));
    }
    camera->eye = fr_dvec3_add_scaled(camera->target, f->axes.back, fmax(placed.eye.z - target.z, f->clearance));
}

// The camera as far as it is known without looking at a vertex.
static fr_camera unfitted_camera(const framing *f) {
    // From overhead, or beyond it, the world's up does not tell which way the picture is turned.
    const bool upright = fr_dvec3_dot(f->axes.up, fr_dvec3_normalize(f->desc.up)) >= OVERHEAD_COSINE;
    return (fr_camera){
        .eye = f->desc.eye ? *f->desc.eye : f->pivot,
        .target = f->pivot,
        .up = upright ? f->desc.up : f->axes.up,
        .fov_y = f->desc.fov_y,
        .ortho_height = f->desc.ortho_height,
    };
}

// Makes the hull, and the ground if that is wanted, of the scene in its present pose. False when there is no memory.
static bool take_hull(const fr_scene *scene, framing *f) {
    const fr_dvec3 spin_axis = f->desc.turntable ? f->desc.up : (fr_dvec3){0};
    f->ground = f->desc.ground ? fr_scene_ground(scene, f->desc.up) : (fr_ground){0};
    f->hull = fr_hull_create(scene, f->pivot, f->axes, spin_axis, f->only_framed);
    return f->hull != NULL;
}

static fr_status check_request(const fr_scene *scene, const fr_framing_desc *desc, const fr_camera *camera,
                               fr_error *error) {
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, camera);
    FR_TRY(check_places(desc, error));
    return check_picture(desc, error);
}

static bool needs_fitting(const fr_framing_desc *desc) {
    return !desc->eye || (desc->orthographic && desc->ortho_height == 0);
}

static fr_status make_camera(const framing *f, fr_camera *camera, fr_error *error) {
    fr_camera made = unfitted_camera(f);
    if (needs_fitting(&f->desc)) {
        fit(f, &made);
    }
    FR_TRY(fr_camera_check(&made, error));
    *camera = made;
    return FR_OK;
}

static const fr_framing_desc default_desc = {0};

fr_status fr_camera_framing(const fr_scene *scene, const fr_framing_desc *desc, fr_camera *camera, fr_error *error) {
    desc = desc ? desc : &default_desc;
    FR_TRY(check_request(scene, desc, camera, error));
    framing f = framing_of(scene, desc, fr_scene_framed_bounds(scene));
    if (!needs_fitting(desc)) {
        return make_camera(&f, camera, error);
    }
    if (!take_hull(scene, &f)) {
        return FR_OUT_OF_MEMORY_IN(scene->context, error);
    }
    const fr_status status = make_camera(&f, camera, error);
    fr_hull_destroy(f.hull);
    return status;
}

// ---- Many poses -----------------------------------------------------------------------------------------------------

// The points that the frustum's own sides touch decide what is in view. Those of narrower ones only help to centre it.
static bool extend_outline(const fr_scene *scene, framing *f) {
    if (!take_hull(scene, f)) {
        return false;
    }
    bool extended = FR_PUSH(scene->context, f->outline, furthest(f, (fr_dvec3){0, 0, 1})) &&
                    FR_PUSH(scene->context, f->outline, furthest(f, (fr_dvec3){0, 0, -1}));
    for (int halves = 0; extended && halves <= 2; halves++) {
        const double y = vertical_slope(f) * halves / 2;
        const double x = y * f->desc.aspect;
        const fr_dvec3 sides[] = {{-1, 0, x}, {1, 0, x}, {0, -1, y}, {0, 1, y}};
        for (size_t i = 0; extended && i < FR_COUNT_OF(sides); i++) {
            extended = FR_PUSH(scene->context, f->outline, furthest(f, sides[i]));
        }
    }
    fr_hull_destroy(f->hull);
    f->hull = NULL;
    return extended;
}

static fr_status frame_poses(fr_scene *scene, const fr_framing_desc *desc, uint32_t animation, const double *seconds,
                             size_t count, fr_camera *camera, fr_error *error) {
    fr_bounds bounds = fr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        FR_TRY(fr_scene_pose(scene, animation, seconds[i], error));
        bounds = fr_bounds_union(bounds, fr_scene_framed_bounds(scene));
    }
    framing f = framing_of(scene, desc, bounds);
    bool outlined = true;
    for (size_t i = 0; i < count && outlined && needs_fitting(&f.desc); i++) {
        (void)fr_scene_pose(scene, animation, seconds[i], NULL);
        outlined = (f.only_framed && fr_bounds_is_empty(fr_scene_framed_bounds(scene))) || extend_outline(scene, &f);
    }
    const fr_status status = outlined ? make_camera(&f, camera, error) : FR_OUT_OF_MEMORY_IN(scene->context, error);
    fr_free(scene->context, f.outline.items);
    return status;
}

fr_status fr_camera_framing_animation(fr_scene *scene, const fr_framing_desc *desc, uint32_t animation,
                                      const double *seconds, size_t count, fr_camera *camera, fr_error *error) {
    desc = desc ? desc : &default_desc;
    FR_TRY(check_request(scene, desc, camera, error));
    FR_REQUIRE(error, seconds);
    if (count == 0) {
        return FR_INVALID(error, "count", " is 0");
    }
    const uint32_t posed_animation = scene->posed_animation;
    const double posed_seconds = scene->posed_seconds;
    const fr_status status = frame_poses(scene, desc, animation, seconds, count, camera, error);
    (void)fr_scene_pose(scene, posed_animation, posed_seconds, NULL);
    return status;
}
