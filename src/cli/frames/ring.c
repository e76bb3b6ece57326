#include "ring.h"

#include "../render_flags.h"

#define TASK_PIXELS (256 << 10) // which take long beside handing out a task
#define MOST_TASK_FRAMES 16
// What may be unfinished, so that a slow task, or a thread that the system has set aside, holds up no other.
#define LEAST_TASKS_A_THREAD 3
#define MOST_TASKS_A_THREAD 16
#define PIXELS_A_THREAD (4 << 20)
#define MOST_RING_PIXELS (64 << 20)
#define MOST_RING_FRAMES 2048
#define MEMORY_A_PIXEL 192 // four times what all the outputs can take together

static uint32_t from_one_to(uint64_t wanted, uint64_t most) {
    return wanted && most ? (uint32_t)least(wanted, most) : 1;
}

static uint64_t largest_frame_pixels(const cli_render_settings *settings) {
    uint64_t pixels = settings->camera_file ? 1 : (uint64_t)settings->size.width * settings->size.height;
    for (uint32_t i = 0; i < settings->shots.count; i++) {
        const uint64_t own = (uint64_t)settings->shots.shots[i].width * settings->shots.shots[i].height;
        pixels = own > pixels ? own : pixels;
    }
    return pixels;
}

// The ring has enough frames to keep the threads busy, but their images must not be what makes a job run out of memory.
void cli_ring_size(pipeline *self) {
    const bool uses_device = cli_uses_device(self->settings);
    const uint32_t threads = self->sequence->lane->thread_share;
    const uint64_t pixels = largest_frame_pixels(self->settings);
    const uint64_t spare_frames = fr_context_limits(self->models->context).memory / MEMORY_A_PIXEL / pixels;
    const uint64_t most = least(least(MOST_RING_PIXELS / pixels, MOST_RING_FRAMES), spare_frames / 2);
    const uint32_t small_frames = from_one_to(TASK_PIXELS / pixels, MOST_TASK_FRAMES);

    const bool has_runs = small_frames > 1 && self->sequence->clip.frame_count == 1 && (threads > 1 || uses_device);
    self->run_length = has_runs ? from_one_to((uint64_t)small_frames * (uses_device ? 8 : threads), most / 4) : 1;
    self->in_flight = uses_device && self->run_length == 1;
    const uint32_t ahead = self->run_length - 1 + self->in_flight;

    const uint64_t room = most > ahead + 2 ? most - ahead : 1 + (spare_frames > 0);
    const uint64_t fewest = (uint64_t)threads * LEAST_TASKS_A_THREAD;
    const uint64_t ample = threads * least(PIXELS_A_THREAD / (pixels * small_frames), MOST_TASKS_A_THREAD);
    const uint64_t tasks = ample > fewest ? ample : fewest;
    self->task_length = threads > 1 ? from_one_to(small_frames, least(room, self->work.total / 8) / fewest) : 1;
    self->window = threads > 1 ? from_one_to(tasks, least(room / self->task_length, self->work.total)) : 1;
    self->lane_count = from_one_to(threads, self->window);
    self->slot_count = from_one_to(self->window * self->task_length + ahead, self->work.total);
}
