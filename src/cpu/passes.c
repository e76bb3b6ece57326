// Runs a frame's passes on the rasterizer.
#include "base/context.h"
#include "base/limits.h"
#include "base/os.h"
#include "cpu/view.h"

#include <float.h>

#define LIGHT_FRAME_FRAGMENTS ((uint64_t)1 << 27) // about a second's blending, at the worst

// `pass` has its targets, and is given the rest.
static fr_status rasterize(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    view->stage.pass = planned;
    const bool listed = fr_cpu_list_draws(view, pass.only_count);
    pass.convention = planned->convention;
    pass.samples = planned->samples;
    pass.draws = view->draws.items;
    pass.draw_count = (uint32_t)view->draws.count;
    // Depth is cleared to infinity. A back face's bias at a grazing angle could take it past the far plane's depth.
    pass.has_clear_depth = true;
    pass.clear_depth = pass.convention.reversed_depth ? -INFINITY : INFINITY;
    return listed ? fr_rasterize(view->rasterizer, &pass, error) : FR_OUT_OF_MEMORY(error);
}

// ---- Targets --------------------------------------------------------------------------------------------------------

const fr_cpu_shadow_map *fr_cpu_kept_map(const fr_cpu_view *view, const fr_frame *frame, uint32_t shadow) {
    const uint64_t key = frame->shadow_views[shadow].key;
    return view->shared_maps && view->shared_maps[shadow].key == key ? &view->shared_maps[shadow]
           : view->shadow_maps[shadow].key == key                    ? &view->shadow_maps[shadow]
                                                                     : NULL;
}

static bool is_kept(const fr_cpu_view *view, const fr_frame_pass *planned) {
    return planned->kind == FR_PASS_SHADOW && fr_cpu_kept_map(view, view->stage.frame, planned->shadow);
}

static bool fit_shadow_map(fr_context *context, const fr_frame_shadow *shadow, fr_texture **map) {
    const bool cube = shadow->face_count == 6;
    if (*map && fr_texture_target(*map, 0).width == shadow->size && (fr_texture_target(*map, 5).width > 0) == cube) {
        return true;
    }
    fr_texture_destroy(*map);
    const fr_image face = {.width = shadow->size, .height = shadow->size, .format = FR_FORMAT_R32F};
    const fr_image faces[6] = {face, face, face, face, face, face};
    const fr_texture_desc desc = {.image = faces, .cube = cube, .level_count = 1, .as_target = true};
    return fr_texture_create(context, &desc, map, NULL) == FR_OK;
}

static fr_status draw_shadow(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    const fr_frame_shadow *shadow = &view->stage.frame->lighting.shadows[planned->shadow];
    fr_cpu_shadow_map *map = &view->shadow_maps[planned->shadow];
    map->key = 0;
    if (!fit_shadow_map(view->assets->context, shadow, &map->texture)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const fr_image target = fr_texture_target(map->texture, planned->face);
    *(shadow->face_count == 6 ? &pass.color : &pass.depth) = &target;
    pass.clear_color.x = FLT_MAX;
    FR_TRY(rasterize(view, planned, pass, error));
    if (planned->face == shadow->face_count - 1) {
        fr_texture_update(map->texture);
        map->key = view->stage.frame->shadow_views[planned->shadow].key;
    }
    return FR_OK;
}

static fr_status draw_measures(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    for (uint32_t i = 0; i < FR_OUTPUT_COUNT; i++) {
        pass.targets[i].image = fr_has_target(planned->writes, i) ? view->stage.frame->outputs[i] : NULL;
    }
    return rasterize(view, planned, pass, error);
}

// Depths alone come straight from the depth test, with no shader.
static fr_status draw_surfaces(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    const fr_planes *image = fr_cpu_fit_image(view, planned);
    if (!image) {
        return FR_OUT_OF_MEMORY(error);
    }
    fr_image planes[FR_SURFACE_PLANES];
    for (uint32_t i = 0; i < planned->planes; i++) {
        planes[i] = (fr_image){image->first + i * image->plane_stride, planned->width, planned->height, FR_FORMAT_R32F,
                               image->pitch * sizeof(float)};
        pass.targets[i].image = planned->planes > 1 ? &planes[i] : NULL;
    }
    pass.depth = planned->planes > 1 ? NULL : planes;
    pass.targets[FR_PLANE_DEPTH].clear_color.x = view->stage.frame->filters.occlusion.miss;
    FR_TRY(rasterize(view, planned, pass, error));
    if (pass.depth) {
        fr_cpu_mark_misses(view, planned);
    }
    return FR_OK;
}

static bool fit_floats(fr_context *context, const fr_frame_pass *planned, fr_texture **texture) {
    const fr_image held = *texture ? fr_texture_target(*texture, 0) : (fr_image){0};
    if (held.width == planned->width && held.height == planned->height) {
        return true;
    }
    fr_texture_destroy(*texture);
    const fr_image image = {.width = planned->width, .height = planned->height, .format = FR_FORMAT_RGBA32F};
    return fr_texture_create(context, &(fr_texture_desc){&image, .level_count = 1, .as_target = true}, texture, NULL) ==
           FR_OK;
}

static fr_status draw_shot(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    fr_context *context = view->assets->context;
    if (!fit_floats(context, planned, &view->shot) || !fit_floats(context, planned, &view->mean)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const fr_image target = fr_texture_target(view->shot, 0);
    pass.color = &target;
    view->stage.mean = view->mean;
    return rasterize(view, planned, pass, error);
}

static bool fit_backdrop(fr_cpu_view *view, const fr_frame *frame) {
    const fr_image held = view->backdrop ? fr_texture_target(view->backdrop, 0) : (fr_image){0};
    if (held.width == frame->width && held.height == frame->height && view->backdrop_levels == frame->backdrop.levels) {
        return true;
    }
    fr_texture_destroy(view->backdrop);
    view->backdrop_levels = frame->backdrop.levels;
    const fr_image image = {.width = frame->width, .height = frame->height, .format = FR_FORMAT_RGBA16F};
    const fr_texture_desc desc = {.image = &image, .level_count = view->backdrop_levels, .as_target = true};
    return fr_texture_create(view->assets->context, &desc, &view->backdrop, NULL) == FR_OK;
}

static fr_status draw_backdrop(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    if (!fit_backdrop(view, view->stage.frame)) {
        return FR_OUT_OF_MEMORY(error);
    }
    const fr_image target = fr_texture_target(view->backdrop, 0);
    pass.color = &target;
    FR_TRY(rasterize(view, planned, pass, error));
    fr_texture_update(view->backdrop);
    view->stage.backdrop = view->backdrop;
    return FR_OK;
}

static fr_status draw_color(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    const fr_frame *frame = view->stage.frame;
    pass.clear_color = planned->background;
    if (frame->photo && !view->stage.photo) {
        fr_texture_destroy(view->photo);
        FR_TRY(fr_texture_create(view->assets->context, &(fr_texture_desc){frame->photo, .level_count = 1},
                                 &view->photo, error));
        view->stage.photo = view->photo;
    }
    if (fr_has_target(planned->writes, FR_TARGET_BACKDROP)) {
        return draw_backdrop(view, planned, pass, error);
    }
    if (fr_has_target(planned->writes, FR_TARGET_SHOT)) {
        return draw_shot(view, planned, pass, error);
    }
    pass.color = frame->outputs[FR_TARGET_COLOR];
    pass.load_color = fr_has_target(planned->reads, FR_TARGET_COLOR);
    pass.unpremultiply = frame->background.w < 1;
    return rasterize(view, planned, pass, error);
}

static fr_status draw_filter(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass_stats *stats, fr_error *error) {
    const double start = fr_os_seconds();
    const bool is_ground = planned->output == FR_TARGET_GROUND;
    view->ground_key = is_ground ? 0 : view->ground_key;
    if (!fr_cpu_filter(view, planned)) {
        return FR_OUT_OF_MEMORY(error);
    }
    view->ground_key = is_ground ? view->stage.frame->rounds.ground_key : view->ground_key;
    stats->tile_seconds = fr_os_seconds() - start;
    return FR_OK;
}

static fr_status draw_pass(fr_cpu_view *view, const fr_frame_pass *planned, fr_pass pass, fr_error *error) {
    for (uint32_t i = 0; i < FR_MAX_SHADOWS; i++) {
        if (fr_has_target(planned->reads, FR_TARGET_SHADOW_MAP + i)) {
            view->stage.shadow_maps[i] = fr_cpu_kept_map(view, view->stage.frame, i)->texture;
        }
    }
    FR_TRY(fr_cpu_fit_lens(view, planned, error));
    switch (planned->kind) {
    case FR_PASS_SHADOW:
        return draw_shadow(view, planned, pass, error);
    case FR_PASS_MEASURE:
        return draw_measures(view, planned, pass, error);
    case FR_PASS_SURFACES:
        return draw_surfaces(view, planned, pass, error);
    case FR_PASS_FILTER:
        return draw_filter(view, planned, pass.stats, error);
    case FR_PASS_AVERAGE:
        fr_cpu_average(view, planned);
        return FR_OK;
    default:
        return draw_color(view, planned, pass, error);
    }
}

// ---- The frame ------------------------------------------------------------------------------------------------------

// The rasterizer counts for every back end, so that all give one answer.
fr_status fr_cpu_check_overdraw(fr_cpu_view *view, const fr_frame *frame, uint32_t first, fr_error *error) {
    const fr_context *context = view->assets->context;
    view->stage.frame = frame;
    for (const fr_frame_pass *planned = frame->passes + first; planned < frame->passes + frame->pass_count; planned++) {
        if (is_kept(view, planned) || planned->draw_count == 0) {
            continue;
        }
        FR_TRY(fr_cpu_fit_lens(view, planned, error));
        const fr_image untouched = {&(float){0}, planned->width, planned->height, FR_FORMAT_R32F};
        const uint64_t limit = fr_fragment_limit(context, planned->width, planned->height);
        fr_pass_stats counted = {0};
        const fr_pass pass = {.depth = &untouched, .stats = &counted, .max_fragments = limit, .only_count = true};
        const fr_status status = rasterize(view, planned, pass, error);
        FR_TRY(counted.fragments > limit ? fr_refuse_overdraw(context, error) : status);
    }
    return FR_OK;
}

static void add_stats(const fr_cpu_view *view, const fr_frame_pass *planned, fr_pass_stats done, fr_render_stats *sum) {
    const fr_frame *frame = view->stage.frame;
    sum->geometry_seconds += done.geometry_seconds;
    sum->tile_seconds += done.tile_seconds;
    if (fr_pass_decides_hit(planned)) {
        const bool has_scenery =
            planned->kind == FR_PASS_COLOR && (frame->has_sky || frame->photo || frame->has_grid || frame->ground_size);
        sum->triangles_drawn = FR_MAX(sum->triangles_drawn, done.triangles);
        sum->hit |= has_scenery ? view->hit : done.hit;
    }
}

// A pass counts its fragments as it bins them, which costs next to nothing. Only a frame that turns out to be heavy has
// the rest of its passes counted beforehand, so that a refusal does not wait for the earlier ones.
fr_status fr_cpu_run_passes(fr_cpu_view *view, const fr_frame *frame, uint32_t count, fr_render_stats *stats,
                            fr_error *error) {
    const fr_cpu_assets *assets = view->assets;
    const bool surrounded = frame->lighting.environment != NULL;
    view->hit = false;
    view->stage = (fr_stage){.frame = frame,
                             .sky = surrounded ? assets->sky : NULL,
                             .blurred = surrounded ? assets->blurred : NULL,
                             .images = view->images,
                             .hit = &view->hit};
    uint64_t unchecked = LIGHT_FRAME_FRAGMENTS; // that may still be drawn; 0 once the frame has been counted
    for (uint32_t i = 0; i < count; i++) {
        const fr_frame_pass *planned = &frame->passes[i];
        if (is_kept(view, planned)) {
            continue;
        }
        const uint64_t most = FR_MIN(unchecked, fr_fragment_limit(assets->context, planned->width, planned->height));
        fr_pass_stats done = {0};
        fr_status status = draw_pass(view, planned, (fr_pass){.stats = &done, .max_fragments = most}, error);
        if (most && done.fragments > most) {
            FR_TRY(fr_cpu_check_overdraw(view, frame, i, error));
            status = draw_pass(view, planned, (fr_pass){.stats = &done}, error);
            unchecked = 0;
        }
        FR_TRY(status);
        unchecked = unchecked ? FR_MAX(unchecked - done.fragments, 1) : 0;
        add_stats(view, planned, done, stats);
    }
    return FR_OK;
}
