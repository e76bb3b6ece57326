#include "controls.h"

#include "cli/render_flags.h"
#include "export.h"

#include <math.h>

#define CLICK_SLACK_PIXELS 3
#define ORBIT_RADIANS_A_HEIGHT 4.0
#define ARROW_RADIANS (M_PI / 12)
#define ZOOM_A_NOTCH 0.85
#define FLIGHT_DISTANCES_A_SECOND 0.4
#define FLIGHT_HASTE 4
#define TURNTABLE_FRAMES_A_SECOND 30.0
#define STEP_SECONDS (1.0 / 30)
#define DEFAULT_TURNTABLE_FRAMES 360

// By letter rather than by place: on another layout, those places hold letters that are commands.
static const struct {
    SDL_Keycode key;
    double rightward, upward, forward;
} flight_keys[] = {
    {SDLK_w, 0, 0, 1}, {SDLK_s, 0, 0, -1}, {SDLK_d, 1, 0, 0}, {SDLK_a, -1, 0, 0}, {SDLK_e, 0, 1, 0}, {SDLK_q, 0, -1, 0},
};

// ---- The mouse ------------------------------------------------------------------------------------------------------

static void find_anchor(controls *self, stage *set) {
    if (!self->anchored) {
        self->anchor = stage_probe(set, self->cursor.x, self->cursor.y).under_cursor;
        self->anchored = true;
    }
}

static void press(controls *self, stage *set, const SDL_MouseButtonEvent *event) {
    if (self->gesture != GESTURE_NONE || event->button > SDL_BUTTON_RIGHT) {
        return;
    }
    self->button = event->button;
    self->cursor = self->dragged_to = (SDL_Point){event->x, event->y};
    self->anchored = false;
    if (event->button == SDL_BUTTON_RIGHT) {
        self->gesture = GESTURE_LOOK;
    } else if (event->button == SDL_BUTTON_MIDDLE || self->shift) {
        self->gesture = GESTURE_PAN;
        find_anchor(self, set);
    } else {
        self->gesture = GESTURE_CLICK;
    }
}

static void move(controls *self, stage *set, const SDL_MouseMotionEvent *event) {
    self->cursor = (SDL_Point){event->x, event->y};
    self->anchored &= self->gesture == GESTURE_PAN;
    const SDL_Point pixels = {event->x - self->dragged_to.x, event->y - self->dragged_to.y};
    if (self->gesture == GESTURE_CLICK && hypot(pixels.x, pixels.y) > CLICK_SLACK_PIXELS) {
        self->gesture = GESTURE_ORBIT;
    }
    const double height = set->settings.size.height;
    const screen_point shift = {pixels.x / height, -pixels.y / height};
    switch (self->gesture) {
    case GESTURE_ORBIT:
        rig_orbit(&set->rig, -shift.x * ORBIT_RADIANS_A_HEIGHT, -shift.y * ORBIT_RADIANS_A_HEIGHT);
        break;
    case GESTURE_PAN:
        rig_pan(&set->rig, self->anchor, shift);
        break;
    case GESTURE_LOOK: // slower through a longer lens
        rig_look_around(&set->rig, -shift.x * 2 * set->rig.fov_y, -shift.y * 2 * set->rig.fov_y);
        break;
    default:
        return;
    }
    self->dragged_to = self->cursor;
    set->stale = true;
}

static void release(controls *self, stage *set, const SDL_MouseButtonEvent *event) {
    if (event->button != self->button) {
        return;
    }
    if (self->gesture == GESTURE_CLICK) {
        const surface_point picked = stage_probe(set, self->dragged_to.x, self->dragged_to.y);
        if (event->clicks != 2) {
            export_pick(set, picked);
        } else if (picked.object_id) {
            rig_center(&set->rig, picked.point);
            set->stale = true;
        }
    }
    self->gesture = GESTURE_NONE;
}

static void turn_wheel(controls *self, stage *set, const SDL_MouseWheelEvent *event) {
    if (event->preciseY != 0) {
        find_anchor(self, set);
        rig_zoom(&set->rig, self->anchor, pow(ZOOM_A_NOTCH, event->preciseY));
        set->stale = true;
    }
}

// ---- The keys -------------------------------------------------------------------------------------------------------

static bool take_flight_key(controls *self, const SDL_KeyboardEvent *event) {
    for (size_t i = 0; i < SDL_arraysize(flight_keys); i++) {
        if (flight_keys[i].key == event->keysym.sym) {
            const unsigned pressed = event->state == SDL_PRESSED ? 1U << i : 0;
            self->flight_held = (self->flight_held & ~(1U << i)) | pressed;
            self->flight_tapped |= pressed;
            return true;
        }
    }
    return false;
}

// The keys that repeat while they are held.
static void take_step(stage *set, SDL_Keycode key) {
    const int turn = (key == SDLK_LEFT) - (key == SDLK_RIGHT); // as dragging that way
    const int raise = (key == SDLK_DOWN) - (key == SDLK_UP);
    const int way = (key == SDLK_PERIOD) - (key == SDLK_COMMA);
    if (turn || raise) {
        rig_orbit(&set->rig, turn * ARROW_RADIANS, raise * ARROW_RADIANS);
        set->stale = true;
    } else if (way) {
        set->player.playing = false;
        stage_advance_animation(set, way * STEP_SECONDS);
    }
}

// Each of these keys steps through the values of one of the command line's flags.
static void take_flag_key(stage *set, SDL_Keycode key) {
    static const struct {
        SDL_Keycode key;
        const char *flag;
    } flag_keys[] = {
        {SDLK_l, "shading"}, {SDLK_x, "wireframe"}, {SDLK_v, "ao"},
        {SDLK_g, "ground"},  {SDLK_b, "edges"},     {SDLK_t, "quality"},
    };
    for (size_t i = 0; i < SDL_arraysize(flag_keys); i++) {
        if (flag_keys[i].key == key) {
            const char *flag = flag_keys[i].flag;
            overlay_write(&set->overlay, LINE_NOTICE, "--%s %s", flag, cli_render_settings_cycle(&set->settings, flag));
            set->stale = true;
        }
    }
}

static void take_command(stage *set, SDL_Keycode key) {
    switch (key) {
    case SDLK_f:
        stage_frame_all(set);
        break;
    case SDLK_HOME:
        (void)stage_first_view(set);
        break;
    case SDLK_SPACE:
        set->turning = !set->turning;
        break;
    case SDLK_k:
        set->player.playing = !set->player.playing;
        stage_advance_animation(set, 0);
        break;
    case SDLK_n:
        stage_next_animation(set);
        break;
    case SDLK_o:
        set->rig.orthographic = !set->rig.orthographic;
        overlay_write(&set->overlay, LINE_NOTICE, set->rig.orthographic ? "Orthographic" : "Perspective");
        set->stale = true;
        break;
    case SDLK_z:
        set->shows_depth = !set->shows_depth;
        set->stale = true;
        break;
    case SDLK_p:
        export_picture(set);
        break;
    case SDLK_c:
        export_command(set);
        break;
    case SDLK_r:
        stage_reload(set);
        break;
    case SDLK_h:
    case SDLK_F1:
        set->overlay.help = !set->overlay.help;
        set->overlay.changed = true;
        break;
    case SDLK_ESCAPE:
        overlay_dismiss(&set->overlay);
        break;
    default:
        take_flag_key(set, key);
        if (key >= SDLK_1 && key <= SDLK_6) {
            stage_named_view(set, (fr_view)(FR_VIEW_FRONT + key - SDLK_1));
        }
    }
}

static void take_key(controls *self, stage *set, const SDL_KeyboardEvent *event) {
    const SDL_Keysym key = event->keysym;
    const bool pressed = event->state == SDL_PRESSED;
    self->shift = key.mod & KMOD_SHIFT; // SDL_GetModState is ahead of the queue
    if (pressed && key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) {
        self->quit |= key.mod & KMOD_CTRL && key.sym == SDLK_q;
    } else if (!take_flight_key(self, event) && pressed) {
        take_step(set, key.sym);
        take_command(set, event->repeat ? SDLK_UNKNOWN : key.sym);
    }
    self->anchored &= self->gesture == GESTURE_PAN;
}

// ---- Events and time ------------------------------------------------------------------------------------------------

static void take_window_event(controls *self, stage *set, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        set->settings.size =
            (cli_size){SDL_clamp(event->data1, 1, FR_MAX_IMAGE_SIZE), SDL_clamp(event->data2, 1, FR_MAX_IMAGE_SIZE)};
        set->stale = true;
        self->anchored = false;
    }
    set->overlay.changed |= event->event == SDL_WINDOWEVENT_EXPOSED; // which shows the last picture again
}

void controls_handle(controls *self, stage *set, const SDL_Event *event) {
    switch (event->type) {
    case SDL_MOUSEBUTTONDOWN:
        press(self, set, &event->button);
        break;
    case SDL_MOUSEMOTION:
        move(self, set, &event->motion);
        break;
    case SDL_MOUSEBUTTONUP:
        release(self, set, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        turn_wheel(self, set, &event->wheel);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(self, set, &event->key);
        break;
    case SDL_DROPFILE:
        (void)files_add(&self->dropped, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_DROPCOMPLETE:
        stage_replace_files(set, &self->dropped);
        self->anchored = false;
        break;
    case SDL_WINDOWEVENT:
        take_window_event(self, set, &event->window);
        break;
    default:
        self->quit |= event->type == SDL_QUIT;
    }
}

bool controls_in_motion(const controls *self, const stage *set) {
    return self->flight_held || self->flight_tapped || set->turning || set->player.playing;
}

void controls_advance(controls *self, stage *set, double seconds) {
    const double way = seconds * FLIGHT_DISTANCES_A_SECOND * (self->shift ? FLIGHT_HASTE : 1);
    for (size_t i = 0; i < SDL_arraysize(flight_keys); i++) {
        if ((self->flight_held | self->flight_tapped) >> i & 1) {
            rig_fly(&set->rig, way * flight_keys[i].rightward, way * flight_keys[i].upward,
                    way * flight_keys[i].forward);
        }
    }
    if (set->turning) {
        const uint32_t frames =
            set->settings.turntable_frames ? set->settings.turntable_frames : DEFAULT_TURNTABLE_FRAMES;
        rig_orbit(&set->rig, 2 * M_PI * seconds * TURNTABLE_FRAMES_A_SECOND / frames, 0);
    }
    if (set->player.playing) {
        stage_advance_animation(set, seconds);
    }
    self->flight_tapped = 0;
    self->anchored &= self->gesture == GESTURE_PAN;
    set->stale = true;
}
