// frusta-view, which `frusta view` runs: when to draw, and when to sleep.
#include "cli/render_flags.h"
#include "controls.h"
#include "export.h"
#include "window.h"

#include <math.h>
#include <stdio.h>

// In seconds.
#define SHORTEST_FRAME (1.0 / 120) // nothing here waits for the screen's refresh
#define SMOOTH_FRAME (1.0 / 40)    // a scene that takes longer is drawn as drafts while it changes
#define SMOOTH_DRAFT (1.0 / 35)    // and if those take longer, as sketches
#define LONGEST_STEP 0.25          // of time, so that a stall does not fling the camera
#define REST_BEFORE_REFINING 0.2
#define RETRY_INTERVAL 1.0 // between tries of more detail, while frames leave time to spare
#define WATCH_INTERVAL 0.2

static const cli_render_command command = {
    .introduction = "Usage: frusta view FILE... [options]\n\n"
                    "Shows models in a window, and reloads them when they change. Drag to orbit, turn the wheel to\n"
                    "zoom, and press H for the other controls. The options are those of 'frusta render', with the\n"
                    "outputs written when you press P (default: NAME-{frame}.png).\n",
    .examples = "  frusta view part.stl\n"
                "  frusta view part.stl --view top --ortho auto --wireframe\n"
                "  frusta view toy.obj floor.obj --size 1920x1080 -o 'shot-{frame}.jpg'\n",
    .default_size = {1280, 720},
};

typedef struct loop {
    stage *set;
    SDL_Window *window;
    controls controls;
    // On cli_seconds' clock, with infinity for never.
    double drawn_at, refine_at, retry_at, watch_at, advanced_at;
    bool was_in_motion;
    frame_detail shown_detail, moving_detail;
    bool was_slow; // the last frame at `moving_detail`
} loop;

static cli_exit present(loop *self) {
    stage *set = self->set;
    SDL_Surface *surface = NULL;
    CLI_TRY(window_paint(self->window, &set->canvas.color, set->settings.background.transparent, &surface));
    overlay_draw(&set->overlay, surface, &set->rig);
    SDL_UpdateWindowSurface(self->window); // fails only across a resize, whose event then brings another frame
    return CLI_OK;
}

static void report_frame(const loop *self, const char *kind, double seconds) {
    window_set_title(self->window, self->set->files.paths[0], self->set->files.count, seconds);
    if (self->set->settings.stats) {
        (void)fprintf(stderr, "%-10s %.2f ms\n", kind, seconds * 1000);
        (void)fflush(stderr);
    }
}

// One slow frame says little: the first also prepares the meshes, and the machine may just have been busy.
static void pace(loop *self, frame_detail drawn, double seconds) {
    const double now = cli_seconds();
    if (seconds <= (drawn == DETAIL_FULL ? SMOOTH_FRAME : SMOOTH_DRAFT)) {
        const bool tries_more = drawn < DETAIL_FULL && seconds < SMOOTH_FRAME / 2 && now >= self->retry_at;
        self->moving_detail = tries_more ? drawn + 1 : drawn;
        self->was_slow = tries_more;
    } else if (drawn == self->moving_detail) {
        self->moving_detail -= self->was_slow && drawn > DETAIL_SKETCH;
        self->was_slow = !self->was_slow;
        self->retry_at = now + RETRY_INTERVAL;
    }
}

static cli_exit draw(loop *self, frame_detail detail) {
    static const char *const kinds[] = {[DETAIL_SKETCH] = "sketch", [DETAIL_DRAFT] = "draft", [DETAIL_FULL] = "frame"};
    self->drawn_at = cli_seconds();
    CLI_TRY(stage_draw(self->set, detail));
    CLI_TRY(present(self));
    const double now = cli_seconds();
    self->shown_detail = detail;
    self->refine_at = detail < DETAIL_FULL || stage_can_refine(self->set) ? now + REST_BEFORE_REFINING : INFINITY;
    pace(self, detail, now - self->drawn_at);
    report_frame(self, kinds[detail], now - self->drawn_at);
    return CLI_OK;
}

// A view at rest is drawn in full, and after another rest at its quality.
static cli_exit refine(loop *self) {
    if (self->shown_detail < DETAIL_FULL) {
        return draw(self, DETAIL_FULL);
    }
    const double start = cli_seconds();
    const refinement outcome = stage_refine(self->set);
    self->refine_at = outcome == REFINEMENT_INTERRUPTED ? cli_seconds() + REST_BEFORE_REFINING : INFINITY;
    if (outcome == REFINED) {
        CLI_TRY(present(self));
        report_frame(self, "refined", cli_seconds() - start);
    }
    return CLI_OK;
}

// Everything that moves by itself does so here, once a frame.
static void pass_time(loop *self, double now) {
    const bool in_motion = controls_in_motion(&self->controls, self->set);
    if (in_motion) {
        const double step = self->was_in_motion ? fmin(now - self->advanced_at, LONGEST_STEP) : SHORTEST_FRAME;
        controls_advance(&self->controls, self->set, step);
        self->advanced_at = now;
    }
    self->was_in_motion = controls_in_motion(&self->controls, self->set);
}

static void watch_files(loop *self, double now) {
    file_list *files = &self->set->files;
    if (now >= self->watch_at) {
        if (files_can_be_read_again(files) && files_changed_and_settled(files, &self->set->models.mentions)) {
            stage_reload(self->set);
        }
        self->watch_at = cli_seconds() + WATCH_INTERVAL;
    }
}

// Does what is due, and says when more will be.
static cli_exit update(loop *self, double *wake_at) {
    stage *set = self->set;
    const double now = cli_seconds();
    watch_files(self, now);
    *wake_at = fmin(self->watch_at, overlay_expire(&set->overlay, now));
    if (now >= self->drawn_at + SHORTEST_FRAME) {
        pass_time(self, now);
        if (set->stale) {
            CLI_TRY(draw(self, set->shows_depth ? DETAIL_FULL : self->moving_detail));
        } else if (set->overlay.changed) {
            CLI_TRY(present(self));
        } else if (now >= self->refine_at) {
            CLI_TRY(refine(self));
        }
    }
    const bool pending = set->stale || set->overlay.changed || controls_in_motion(&self->controls, set);
    *wake_at = fmin(*wake_at, pending ? self->drawn_at + SHORTEST_FRAME : self->refine_at);
    return CLI_OK;
}

// Takes all the events that are there, so that a slow frame is followed by the newest view rather than a backlog.
static void wait_for_events(loop *self, double wake_at) {
    SDL_Event event;
    const int milliseconds = (int)ceil(fmax(wake_at - cli_seconds(), 0) * 1000);
    SDL_WaitEventTimeout(NULL, milliseconds);
    SDL_PumpEvents();
    while (SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0) {
        controls_handle(&self->controls, self->set, &event);
    }
}

// Until the user quits.
static cli_exit show(stage *set) {
    loop self = {.set = set, .drawn_at = -INFINITY, .refine_at = INFINITY, .moving_detail = DETAIL_FULL};
    CLI_TRY(export_check_outputs(&set->settings));
    CLI_TRY(window_connect());
    CLI_TRY(stage_open(set));
    CLI_TRY(window_open(&self.window, set->settings.size));
    overlay_write(&set->overlay, LINE_NOTICE, "H shows the controls");
    double wake_at = 0;
    cli_exit status = CLI_OK;
    while (!self.controls.quit && (status = update(&self, &wake_at)) == CLI_OK) {
        wait_for_events(&self, wake_at);
    }
    files_clear(&self.controls.dropped);
    return status;
}

int main(int argc, char **argv) {
    cli_os_start(&argc, &argv);
    static char command_name[] = "view"; // as messages about usage call it
    argv[0] = command_name;
    stage set = {0};
    cli_exit status = cli_render_settings_parse(&command, argc, argv, &set.settings);
    status = status == CLI_OK ? show(&set) : status;
    stage_close(&set);
    return (int)status;
}
