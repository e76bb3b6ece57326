// Runs a filter over rows of an image, a batch of texels at a time.
#include "cpu/shaders/stages.h"
#include "shading/edges.h"
#include "shading/horizons.h"
#include "shading/lens_horizons.h"
#include "shading/occlusion.h"
#include "shading/relief.h"

// Texels along a row, and what the filter finds for them. Its planes start as zeros.
typedef struct run {
    alignas(64) fr_lanes planes[FR_MOST_PLANES];
    fr_ray_batch rays; // through a lens, for the filters that read them
    const fr_stage *stage;
    const fr_frame_filters *filters;
    fr_planes inputs[2];
    vtexel first;
    int32_t count;
    // The rows that each step of a search for horizons reads, for even and odd columns, and the row that they serve.
    const float *rows[FR_MOST_HORIZON_STEPS][FR_AZIMUTHS][2];
    int32_t row_served;
} run;

FR_INLINE vtexel texel_of(const run *self, int32_t lane) {
    return (vtexel){self->first.x + lane, self->first.y};
}

FR_INLINE bool shows_any(const run *self, int32_t lane) {
    return vm_any(is_seen(image_at(self->inputs, FR_PLANE_DEPTH, texel_of(self, lane))));
}

// The sight lines of the texels being written. `depths` describes the output image.
FR_INLINE sight_line sight_of(const run *self, const fr_frame_depths *depths, int32_t lane) {
    return self->stage->lens ? fr_lens_sight(&self->rays, (size_t)lane, (fr_vec2){1, 1})
                             : pinhole_sight(depths->places, texel_to_eye(*depths, texel_of(self, lane)));
}

// The column to read in the first input. An equirectangular picture's points wrap round at its sides.
FR_INLINE vfloat column_of(const run *self, int32_t lane) {
    const int32_t width = self->inputs->width;
    if (self->stage->pass->filter != FR_FILTER_POINTS) {
        return texel_column(texel_of(self, lane));
    }
    const int32_t beyond = ((int32_t)self->stage->pass->width - width) / 2;
    const vfloat column = texel_column(texel_of(self, lane - beyond));
    return column - vf_floor((column + 0.5F) / (float)width) * (float)width;
}

static void read_rays(run *restrict self) {
    alignas(64) fr_lanes places[2];
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        vf_store(places[0] + lane, column_of(self, lane));
        vf_store(places[1] + lane, texel_row(self->first));
    }
    fr_lens_read(self->stage->lens, (uint32_t)self->count, places[0], places[1], &self->rays);
}

static void copy_depths(run *restrict self) {
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        vf_store(self->planes[FR_PLANE_DEPTH] + lane, image_at(self->inputs, FR_PLANE_DEPTH, texel_of(self, lane)));
    }
}

// ---- Occlusion from depths ------------------------------------------------------------------------------------------

static void find_rows(run *restrict self, const fr_azimuth *azimuths) {
    self->row_served = self->first.y;
    const fr_planes *image = &self->inputs[1];
    for (uint32_t step = 0; step < self->filters->horizon_steps; step++) {
        for (int i = 0; i < FR_AZIMUTHS; i++) {
            const fr_horizon_step *at = &azimuths[i].steps[step];
            self->rows[step][i][0] = image_row(image, 0, self->first.y + at->even_dy);
            self->rows[step][i][1] = image_row(image, 0, self->first.y + at->odd_dy);
        }
    }
}

// Also brings `rows` up to date.
FR_INLINE const fr_azimuth *azimuths_of_row(run *restrict self) {
    const fr_azimuth *azimuths = self->filters->azimuths + (size_t)(self->first.y & 1) * FR_AZIMUTHS;
    if (self->row_served != self->first.y) {
        find_rows(self, azimuths);
    }
    return azimuths;
}

FR_INLINE vfloat read_step(const fr_planes *image, const float *const rows[2], int plane, int32_t x,
                           const fr_horizon_step *at) {
    return vf_select(vm_from_bits(0x5555U & FR_ALL_LANES),
                     image_along_row(image, rows[0] + plane * image->plane_stride, x + at->even_dx),
                     image_along_row(image, rows[1] + plane * image->plane_stride, x + at->odd_dx));
}

static void find_horizons(run *restrict self, int32_t lane) {
    const fr_planes depths = self->inputs[0];
    const vtexel texel = texel_of(self, lane);
    const tangent_plane plane =
        tilted_by_neighbours(&depths, texel, plane_in_depths(&depths, self->filters->occlusion, texel));
    const fr_azimuth *azimuths = azimuths_of_row(self);
    vfloat horizons[FR_AZIMUTHS] = {0};
    for (uint32_t step = 0; step < self->filters->horizon_steps; step++) {
        FR_UNROLL
        for (int i = 0; i < FR_AZIMUTHS; i++) {
            const fr_horizon_step *at = &azimuths[i].steps[step];
            const vfloat depth = read_step(&depths, self->rows[step][i], 0, texel.x, at);
            horizons[i] = raise_horizon(horizons[i], depth, texel, plane, *at);
        }
    }
    vfloat sum = vf_splat(0);
    FR_UNROLL
    for (int i = 0; i < FR_AZIMUTHS; i++) {
        sum += hidden_by_horizon(plane, texel, azimuths[i].x, azimuths[i].y, horizons[i]);
    }
    vf_store(self->planes[0] + lane, hidden_share(self->filters->occlusion, plane, sum));
    vf_store(self->planes[1] + lane, plane.slope_x);
    vf_store(self->planes[2] + lane, plane.slope_y);
}

static void find_points(run *restrict self, int32_t lane) {
    const int32_t *depths = (const int32_t *)image_row(self->inputs, FR_PLANE_DEPTH, self->first.y);
    const vfloat depth = (vfloat)vi_gather(depths, vf_to_int(column_of(self, lane)));
    v3_store(self->planes, (size_t)lane,
             point_behind(self->filters->occlusion, fr_load_in_view(self->rays.direction, (size_t)lane, -1), depth));
}

static void find_lens_horizons(run *restrict self, int32_t lane) {
    const fr_frame_depths *depths = &self->filters->occlusion;
    const fr_planes points = self->inputs[1];
    const vtexel texel = texel_of(self, lane);
    const tangent_plane plane =
        tilted_by_neighbours(self->inputs, texel, plane_in_depths(self->inputs, *depths, texel));
    const horizon_origin origin = horizon_origin_on(*depths, plane, sight_of(self, depths, lane));
    const fr_azimuth *azimuths = azimuths_of_row(self);
    const int32_t x = texel.x + (points.width - self->inputs->width) / 2;
    vfloat horizons[FR_AZIMUTHS] = {0};
    for (uint32_t step = 0; step < self->filters->horizon_steps; step++) {
        FR_UNROLL
        for (int i = 0; i < FR_AZIMUTHS; i++) {
            const fr_horizon_step *at = &azimuths[i].steps[step];
            const float *const *rows = self->rows[step][i];
            const vvec3 point = {read_step(&points, rows, 0, x, at), read_step(&points, rows, 1, x, at),
                                 read_step(&points, rows, 2, x, at)};
            horizons[i] = raise_lens_horizon(horizons[i], point, texel, origin, *at);
        }
    }
    vfloat sum = vf_splat(0);
    FR_UNROLL
    for (int i = 0; i < FR_AZIMUTHS; i++) {
        sum += horizons[i];
    }
    v3_store(self->planes, (size_t)lane, v3_make(sum * (1.0F / FR_AZIMUTHS), plane.slope_x, plane.slope_y));
}

static void blur_horizons(run *restrict self, int32_t lane) {
    const vtexel texel = texel_of(self, lane);
    const tangent_plane plane = plane_in_depths(self->inputs, self->filters->occlusion, texel);
    const vfloat hidden = self->filters->blur_radius == 1
                              ? blurred_horizons(&self->inputs[0], &self->inputs[1], texel, plane, 1)
                              : blurred_horizons(&self->inputs[0], &self->inputs[1], texel, plane, 2);
    vf_store(self->planes[FR_PLANE_SHARE] + lane,
             vf_select(is_seen(image_at(self->inputs, 0, texel)), hidden, vf_splat(0)));
}

// ---- Occlusion from shadow maps -------------------------------------------------------------------------------------

// Adds one direction's light. The first `terms` planes sum all that faces a point, and the next `terms` what is
// blocked.
FR_INLINE void add_sample(run *restrict self, const sky_point *points, uint32_t index, int terms) {
    const fr_frame_shadow *shadow = &self->stage->frame->lighting.shadows[index];
    alignas(64) fr_lanes places[3];
    bool faces_light = false;
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        faces_light |= vm_any(vf_less(vf_splat(0), v3_dot(points[lane / FR_LANES].N, v3_splat(shadow->source))));
    }
    if (!faces_light) {
        return;
    }
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        const shadow_lookup lookup = sky_lookup(*shadow, points[lane / FR_LANES]);
        v3_store(places, lane, v3_make(lookup.center.x, lookup.center.y, lookup.reference));
    }
    alignas(64) fr_lanes lit;
    fr_texture_compare(self->stage->shadow_maps[index], NULL, self->count, places[0], places[2], lit);
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        const sky_terms found = sky_terms_of(points[lane / FR_LANES], self->filters->samples[index], shadow->source);
        const vfloat blocked = 1 - vf_load(lit + lane);
        FR_UNROLL
        for (int i = 0; i < terms; i++) {
            vf_store(self->planes[i] + lane, vf_load(self->planes[i] + lane) + found.of[i]);
            vf_store(self->planes[terms + i] + lane,
                     vf_fma(found.of[i], blocked, vf_load(self->planes[terms + i] + lane)));
        }
    }
}

FR_INLINE void sample_light(run *restrict self, bool on_ground) {
    sky_point points[FR_BATCH / FR_LANES];
    for (int32_t lane = 0; lane < self->count; lane += FR_LANES) {
        points[lane / FR_LANES] =
            on_ground ? ground_point_at(self->stage->frame->ground, self->filters->ground_texel, texel_of(self, lane))
                      : sky_point_at(self->inputs, self->filters->occlusion, texel_of(self, lane),
                                     sight_of(self, &self->filters->occlusion, lane).to_eye);
    }
    for (uint32_t i = 0; i < FR_MAX_SHADOWS; i++) {
        add_sample(self, points, i, on_ground ? 1 : SKY_TERMS);
    }
}

static void resolve_samples(run *restrict self, int32_t lane) {
    const lost_light lost = resolve_sky(&self->inputs[1], texel_of(self, lane));
    vf_store(self->planes[FR_PLANE_SHARE] + lane, lost.share);
    vf_store(self->planes[FR_PLANE_SPECULAR] + lane, lost.specular);
    v3_store(self->planes + FR_PLANE_DIFFUSE, lane, lost.diffuse);
}

// ---- The others -----------------------------------------------------------------------------------------------------

static void find_relief(run *restrict self, int32_t lane) {
    const vtexel texel = texel_of(self, lane);
    const tangent_plane plane = plane_in_depths(self->inputs, self->filters->relief, texel);
    const vfloat lost = relief_at(self->inputs, texel, plane, self->filters->relief_radius);
    vf_store(self->planes[FR_PLANE_SHARE] + lane,
             vf_select(is_seen(image_at(self->inputs, 0, texel)), lost, vf_splat(0)));
}

static void find_openness(run *restrict self, int32_t lane) {
    const fr_frame_depths depths = self->filters->occlusion;
    const vtexel texel = texel_of(self, lane);
    const vvec3 to_eye = pixel_to_eye(self->stage->frame->rays, texel_column(texel), texel_row(texel));
    const sight_line sight = self->stage->lens ? fr_lens_sight(&self->rays, (size_t)lane, depths.per_pixel)
                                               : pinhole_sight(depths.places, to_eye);
    vf_store(self->planes[0] + lane, openness_at(&self->inputs[0], &self->inputs[1], depths, texel, sight));
}

static void resolve_on_ground(run *restrict self, int32_t lane) {
    vf_store(self->planes[0] + lane, resolve_ground(self->inputs, texel_of(self, lane)));
}

static void find_edges(run *restrict self, int32_t lane) {
    const fr_vec2 size = {(float)self->inputs->width, (float)self->inputs->height};
    vf_store(self->planes[0] + lane, edge_at(self->inputs, self->filters->edges, size, texel_of(self, lane),
                                             sight_of(self, &self->filters->edges, lane)));
}

// ---- Rows -----------------------------------------------------------------------------------------------------------

static const struct {
    void (*of_vector)(run *restrict self, int32_t lane);
    bool skips_misses, copies_depths, reads_rays;
} filters[] = {
    [FR_FILTER_HORIZONS] = {find_horizons, true},
    [FR_FILTER_BLUR_HORIZONS] = {blur_horizons, true, true},
    [FR_FILTER_RESOLVE_SKY] = {resolve_samples, true, true},
    [FR_FILTER_OPENNESS] = {find_openness, .reads_rays = true},
    [FR_FILTER_RESOLVE_GROUND] = {resolve_on_ground},
    [FR_FILTER_RELIEF] = {find_relief, true, true},
    [FR_FILTER_EDGES] = {find_edges, .reads_rays = true},
    [FR_FILTER_SAMPLE_SKY] = {.reads_rays = true},
    [FR_FILTER_POINTS] = {find_points, .reads_rays = true},
    [FR_FILTER_LENS_HORIZONS] = {find_lens_horizons, true, .reads_rays = true},
};

// Returns false if the filter accumulates and no surface shows here, so that there is nothing to write.
static bool filter_run(run *restrict self, uint32_t filter, uint32_t plane_count, bool adds) {
    bool shows = !adds || filter == FR_FILTER_SAMPLE_GROUND;
    for (int32_t lane = 0; !shows && lane < self->count; lane += FR_LANES) {
        shows = shows_any(self, lane);
    }
    if (!shows) {
        return false;
    }
    for (size_t lane = 0; lane < (size_t)plane_count * FR_BATCH; lane += FR_LANES) {
        vf_store((float *)self->planes + lane, vf_splat(0));
    }
    if (self->stage->lens && filters[filter].reads_rays) {
        read_rays(self);
    }
    if (filter == FR_FILTER_SAMPLE_SKY) {
        sample_light(self, false);
    } else if (filter == FR_FILTER_SAMPLE_GROUND) {
        sample_light(self, true);
    }
    for (int32_t lane = 0; filters[filter].of_vector && lane < self->count; lane += FR_LANES) {
        if (!filters[filter].skips_misses || shows_any(self, lane)) {
            filters[filter].of_vector(self, lane);
        }
    }
    if (filters[filter].copies_depths) {
        copy_depths(self);
    }
    return true;
}

// Nothing is written past the row's end.
FR_INLINE void store_plane(float *to, const float *from, int32_t count, bool adds) {
    int32_t lane = 0;
    for (; lane + FR_LANES <= count; lane += FR_LANES) {
        vf_store(to + lane, adds ? vf_load(to + lane) + vf_load(from + lane) : vf_load(from + lane));
    }
    for (; lane < count; lane++) {
        to[lane] = adds ? to[lane] + from[lane] : from[lane];
    }
}

void fr_filter_rows(const fr_stage *stage, const fr_planes *output, int32_t first_row, int32_t end_row) {
    const fr_frame_pass *pass = stage->pass;
    const bool adds = pass->reads & pass->writes;
    run self;
    self.stage = stage;
    self.row_served = -1;
    self.filters = &stage->frame->filters;
    self.inputs[0] = *fr_stage_image(stage, pass->inputs[0]);
    self.inputs[1] = *fr_stage_image(stage, pass->inputs[1]);
    for (int32_t y = first_row; y < end_row; y++) {
        for (int32_t x = 0; x < output->width; x += FR_BATCH) {
            self.first = (vtexel){x, y};
            self.count = FR_MIN(output->width - x, FR_BATCH);
            const uint32_t written = filter_run(&self, pass->filter, pass->planes, adds) ? pass->planes : 0;
            for (uint32_t i = 0; i < written; i++) {
                store_plane(output->first + i * output->plane_stride + y * output->pitch + x, self.planes[i],
                            self.count, adds);
            }
        }
    }
}
