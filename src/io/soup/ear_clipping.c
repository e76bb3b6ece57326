// Meisters' ear clipping, made near linear as in Held's FIST: a grid finds the corners that could spoil an ear, and a
// corner is tried again only once a neighbour has gone.
#include "io/soup/ear_clipping.h"

#include "base/memory.h"

#include <math.h>

#define END UINT32_MAX
#define STEPS_A_CORNER 2048

// In a ring that outgrows the cache, going to a corner that is not near the last one costs this many steps.
#define CACHED_CORNERS 32768
#define NEAR 8
#define FAR_STEPS 96

typedef struct clipper {
    fr_ring_corner *corners;
    uint32_t count;
    uint32_t queue_front, queue_back;
    uint32_t side; // of the grid, in cells
    double min_x, min_y, cells_per_x, cells_per_y;
    int64_t steps_left, far_steps;
} clipper;

// Positive for a left turn.
static double turn(const fr_ring_corner *a, const fr_ring_corner *b, const fr_ring_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const fr_ring_corner *a, const fr_ring_corner *b) {
    return a->x == b->x && a->y == b->y;
}

// ---- The grid -------------------------------------------------------------------------------------------------------

static uint32_t cell_along(const clipper *self, double cells) {
    return cells > 0 ? (uint32_t)FR_MIN(cells, self->side - 1) : 0;
}

static uint32_t column_of(const clipper *self, double x) {
    return cell_along(self, (x - self->min_x) * self->cells_per_x);
}

static uint32_t row_of(const clipper *self, double y) {
    return cell_along(self, (y - self->min_y) * self->cells_per_y);
}

static void build_grid(clipper *self) {
    fr_ring_corner *corners = self->corners;
    double max_x = self->min_x = corners[0].x;
    double max_y = self->min_y = corners[0].y;
    for (uint32_t i = 0; i < self->count; i++) {
        self->min_x = FR_MIN(self->min_x, corners[i].x);
        self->min_y = FR_MIN(self->min_y, corners[i].y);
        max_x = FR_MAX(max_x, corners[i].x);
        max_y = FR_MAX(max_y, corners[i].y);
        corners[i].first_in_cell = END;
    }
    self->side = (uint32_t)sqrt(self->count);
    self->cells_per_x = max_x > self->min_x ? self->side / (max_x - self->min_x) : 0;
    self->cells_per_y = max_y > self->min_y ? self->side / (max_y - self->min_y) : 0;
    for (uint32_t i = 0; i < self->count; i++) {
        fr_ring_corner *cell = &corners[row_of(self, corners[i].y) * self->side + column_of(self, corners[i].x)];
        corners[i].next_in_cell = cell->first_in_cell;
        cell->first_in_cell = i;
    }
}

// ---- Ears -----------------------------------------------------------------------------------------------------------

static bool spoils(const clipper *self, const fr_ring_corner *p, const fr_ring_corner *const ear[3]) {
    return turn(ear[0], ear[1], p) >= 0 && turn(ear[1], ear[2], p) >= 0 && turn(ear[2], ear[0], p) >= 0 &&
           !coincide(p, ear[0]) && !coincide(p, ear[1]) && !coincide(p, ear[2]) &&
           turn(&self->corners[p->previous], p, &self->corners[p->next]) <= 0;
}

// Drops clipped corners from the cell as it meets them.
static bool cell_spoils(clipper *self, uint32_t cell, const fr_ring_corner *const ear[3]) {
    self->steps_left--;
    for (uint32_t *link = &self->corners[cell].first_in_cell; *link != END;) {
        fr_ring_corner *corner = &self->corners[*link];
        self->steps_left -= *link - corner->next_in_cell <= NEAR ? 1 : self->far_steps;
        if (corner->is_clipped) {
            *link = corner->next_in_cell;
        } else if (spoils(self, corner, ear)) {
            return true;
        } else {
            link = &corner->next_in_cell;
        }
    }
    return false;
}

static bool is_ear(clipper *self, const fr_ring_corner *b) {
    const fr_ring_corner *a = &self->corners[b->previous];
    const fr_ring_corner *c = &self->corners[b->next];
    const double area = turn(a, b, c);
    self->steps_left--;
    if (!(area > 0)) {
        return area == 0; // which covers nothing, and so nothing wrongly
    }
    const uint32_t first_column = column_of(self, FR_MIN(a->x, FR_MIN(b->x, c->x)));
    const uint32_t last_column = column_of(self, FR_MAX(a->x, FR_MAX(b->x, c->x)));
    const uint32_t last_row = row_of(self, FR_MAX(a->y, FR_MAX(b->y, c->y)));
    for (uint32_t row = row_of(self, FR_MIN(a->y, FR_MIN(b->y, c->y))); row <= last_row; row++) {
        for (uint32_t column = first_column; column <= last_column; column++) {
            if (cell_spoils(self, row * self->side + column, (const fr_ring_corner *const[]){a, b, c})) {
                return false;
            }
        }
    }
    return true;
}

// ---- The queue ------------------------------------------------------------------------------------------------------

// A corner that is already queued goes round once more, so that clipping spreads evenly and triangles stay small.
static void enqueue(clipper *self, uint32_t index) {
    fr_ring_corner *corner = &self->corners[index];
    corner->is_deferred = corner->is_queued;
    if (corner->is_queued) {
        return;
    }
    corner->is_queued = true;
    corner->next_in_queue = END;
    *(self->queue_front == END ? &self->queue_front : &self->corners[self->queue_back].next_in_queue) = index;
    self->queue_back = index;
}

static uint32_t find_queued_ear(clipper *self) {
    while (self->queue_front != END && self->steps_left > 0) {
        const uint32_t index = self->queue_front;
        fr_ring_corner *corner = &self->corners[index];
        self->queue_front = corner->next_in_queue;
        corner->is_queued = false;
        if (corner->is_deferred) {
            enqueue(self, index);
        } else if (is_ear(self, corner)) {
            return index;
        }
    }
    return END;
}

// An outline that crosses itself may have no ear, and then loses `any` corner.
static uint32_t choose_corner(clipper *self, uint32_t any) {
    uint32_t ear = find_queued_ear(self);
    if (ear == END && self->steps_left > 0) {
        uint32_t index = any;
        do {
            enqueue(self, index);
            index = self->corners[index].next;
        } while (index != any);
        ear = find_queued_ear(self);
    }
    return ear == END ? any : ear;
}

bool fr_clip_ears(fr_ring_corner *corners, uint32_t count, uint32_t *triangles) {
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = (fr_ring_corner){corners[i].x, corners[i].y, .previous = (i ? i : count) - 1,
                                      .next = i + 1 < count ? i + 1 : 0};
    }
    clipper self = {corners, count, .queue_front = END, .steps_left = (int64_t)count * STEPS_A_CORNER,
                    .far_steps = count > CACHED_CORNERS ? FAR_STEPS : 1};
    build_grid(&self);
    uint32_t any = 0;
    for (uint32_t left = count; left >= 3; left--) {
        const uint32_t index = left > 3 ? choose_corner(&self, any) : any;
        fr_ring_corner *ear = &corners[index];
        *triangles++ = ear->previous;
        *triangles++ = index;
        *triangles++ = any = ear->next;
        ear->is_clipped = true;
        corners[ear->previous].next = ear->next;
        corners[ear->next].previous = ear->previous;
        enqueue(&self, ear->previous);
        enqueue(&self, ear->next);
    }
    return self.steps_left > 0;
}
