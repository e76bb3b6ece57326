#include "explain/search.h"

#include "base/memory.h"

#include <string.h>

#define MAX_STEPS 6 // repairs that are chosen greedily; after each, all single and paired ones are tried
#define MAX_CURES 32
#define PLAIN 2.5 // the rarity of geometry that is merely out of view: above any mistake that the numbers show
#define GUESS 3   // added to a mistake's rarity, if the numbers do not show it

// They are applied in this order, so each can rely on what the earlier ones have put right. `rarity` ranks the repairs
// that work, lowest first. One that takes its numbers from the intent or the geometry hides any mistake of its kind, so
// it ranks below one that undoes a particular mistake.
static const struct repair {
    const char *code;
    fr_repairer *apply;
    int variant;
    double rarity;
} repairs[] = {
    {"order", fr_repair_order, 0, 1},
    {"transposed", fr_repair_transposed, ROLE_COUNT, 1.1},
    {"transposed", fr_repair_transposed, MODEL, 1.6},
    {"transposed", fr_repair_transposed, VIEW, 1.5},
    {"transposed", fr_repair_transposed, PROJECTION, 1},
    {"viewport", fr_repair_viewport, FR_VIEWPORT_MOVED, 1},
    {"viewport", fr_repair_viewport, FR_VIEWPORT_FILLING, 1.1},
    {"viewport", fr_repair_viewport, FR_VIEWPORT_FILLING_FLIPPED, 1.2},
    {"depth-range", fr_repair_depth_range, 0, 1},
    {"non-finite", fr_repair_non_finite, FR_STAND_IN_NEAREST, 1},
    {"non-finite", fr_repair_non_finite, FR_STAND_IN_FRONT, 2},
    {"non-finite", fr_repair_non_finite, FR_STAND_IN_BACK, 2},
    {"view-not-inverted", fr_repair_pose, 0, 1},
    {"handedness", fr_repair_view_axes, 1 << X | 1 << Z, 1.1},
    {"handedness", fr_repair_view_axes, 1 << Y | 1 << Z, 1.2},
    {"handedness", fr_repair_view_axes, 1 << Z, 1.2},
    {"handedness", fr_repair_view_axes, 1 << X, 1.2},
    {"y-flip", fr_repair_view_axes, 1 << Y, 1.3},
    {"handedness", fr_repair_projection_hand, Z, 1},
    {"handedness", fr_repair_projection_hand, W, 1.3},
    {"degrees", fr_repair_degrees, 0, 1.4},
    {"handedness", fr_repair_projection_hand, X, 1.5},
    {"y-flip", fr_repair_viewport_y, 0, 1},
    {"y-flip", fr_repair_projection_y, 0, 1.1},
    {"aspect", fr_repair_aspect, X, 0.8},
    {"aspect", fr_repair_aspect, Y, 1.5},
    {"depth-range", fr_repair_clip_depth, 1, 1.2},
    {"depth-range", fr_repair_clip_depth, -1, 1.2},
    {"near-far", fr_repair_swapped_planes, 0, 1.2},
    {"inside", fr_repair_inside, 0, 0.1}, // before the winding, which would show it too
    {"scale", fr_repair_scale, 0, PLAIN - 0.3},
    {"behind", fr_repair_behind, FR_BY_TURNING, PLAIN},
    {"behind", fr_repair_behind, FR_BY_MOVING, PLAIN + 0.1},
    {"off-screen", fr_repair_off_screen, FR_BY_TURNING, PLAIN},
    {"off-screen", fr_repair_off_screen, FR_BY_MOVING, PLAIN + 0.1},
    {"near-far", fr_repair_distance, 0, PLAIN + 0.2},
    {"near-far", fr_repair_planes, 0, 2},
    {"depth-test", fr_repair_depth_test, 0, 0.5},
    {"winding", fr_repair_winding, 0, 0.2},
    {"scissor", fr_repair_scissor, 1, 0.2},
    {"scissor", fr_repair_scissor, 0, 0.3},
};

enum {
    REPAIR_COUNT = FR_COUNT_OF(repairs)
};

typedef uint64_t plan; // a bit for each repair
_Static_assert(REPAIR_COUNT <= 64, "a plan has a bit for each repair");

static plan only(int repair) {
    return (plan)1 << repair;
}

static bool uses(plan chosen, fr_repairer *apply) {
    for (int i = 0; i < REPAIR_COUNT; i++) {
        if (chosen & only(i) && repairs[i].apply == apply) {
            return true;
        }
    }
    return false;
}

typedef struct outcome {
    plan repairs;
    uint32_t symptoms;
    double cost;
    bool has_guess;
} outcome;

typedef struct search {
    fr_trial *trial;
    const fr_setup *given;
    outcome cures[MAX_CURES + 1]; // the plans that leave no symptom, likeliest first; and room for one to drop off
    int cure_count;
    fr_findings *findings;
    int repair_of[FR_MAX_FINDINGS];
} search;

// ---- Trying ---------------------------------------------------------------------------------------------------------

// False if one of the repairs does not apply. Only the repair `advised` gives `advice`.
static bool apply_plan(const search *s, plan chosen, fr_setup *setup, plan *guesses, int advised, fr_advice *advice) {
    *setup = *s->given;
    *guesses = 0;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        bool is_guess = false;
        const fr_attempt attempt = {&s->trial->subject, setup, repairs[i].variant, i == advised ? advice : NULL,
                                    &is_guess};
        if (chosen & only(i) && !repairs[i].apply(&attempt)) {
            return false;
        }
        *guesses |= is_guess ? only(i) : 0;
    }
    return true;
}

// Symptoms in the numbers weigh more than those in the picture, since repairing one can uncover several of the latter.
static int severity(uint32_t symptoms) {
    return (16 * __builtin_popcount(symptoms & FR_SEVERE_SYMPTOMS)) +
           (2 * __builtin_popcount(symptoms & (FR_INVISIBLE - 1))) + __builtin_popcount(symptoms);
}

// Of two repairs that work, the likelier is the commoner, and the one that leaves the geometry in view and upright.
static double cost_of(const search *s, plan chosen, const fr_setup *setup, const fr_survey *survey) {
    double cost = 1 - ((double)survey->inside / s->trial->subject.point_count);
    cost += ENTRY(setup->matrices[VIEW], Y, Y) * fr_upward_sign(setup->convention) < 0 ? 0.3 : 0;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        cost += chosen & only(i) ? repairs[i].rarity : 0;
    }
    return cost;
}

// False, with nothing drawn, if the plan does not apply or the severity of its numbers exceeds `bound`.
static bool try_plan(const search *s, plan chosen, int bound, outcome *result) {
    fr_setup setup;
    plan guesses;
    if (!apply_plan(s, chosen, &setup, &guesses, -1, NULL)) {
        return false;
    }
    // Another repair can hide the signs of a transposed matrix, but only transposing it counts as the cure.
    const uint32_t still_transposed =
        uses(chosen, fr_repair_transposed) ? 0 : s->findings->symptoms & FR_ANY_TRANSPOSED;
    const uint32_t in_numbers = fr_symptoms_in_numbers(&s->trial->subject, &setup) | still_transposed;
    if (severity(in_numbers) > bound) {
        return false;
    }
    const fr_survey survey = fr_survey_of(&s->trial->subject, &setup);
    *result = (outcome){chosen, in_numbers | fr_symptoms_drawn(s->trial, &setup, &survey),
                        cost_of(s, chosen, &setup, &survey) + (GUESS * __builtin_popcountll(guesses)), guesses != 0};
    return true;
}

static uint64_t count_pixels(const search *s, plan chosen) {
    fr_setup setup;
    plan guesses;
    return apply_plan(s, chosen, &setup, &guesses, -1, NULL) ? fr_trial_count(s->trial, &setup) : 0;
}

static void keep_if_cure(search *s, plan chosen) {
    outcome tried;
    if (!try_plan(s, chosen, 0, &tried) || tried.symptoms) {
        return;
    }
    int place = s->cure_count;
    s->cure_count = FR_MIN(s->cure_count + 1, MAX_CURES);
    for (; place > 0 && s->cures[place - 1].cost > tried.cost; place--) {
        s->cures[place] = s->cures[place - 1];
    }
    s->cures[place] = tried;
}

// Adds one more repair to `settled`, or two.
static void find_cures(search *s, plan settled, bool in_pairs) {
    s->cure_count = 0;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        for (int j = in_pairs ? i + 1 : i; j < (in_pairs ? REPAIR_COUNT : i + 1); j++) {
            if (!(settled & (only(i) | only(j)))) {
                keep_if_cure(s, settled | only(i) | only(j));
            }
        }
    }
}

// The one more repair that helps most, or `from` again if none helps.
static outcome best_step(const search *s, outcome from) {
    outcome best = from;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        outcome tried;
        if (from.repairs & only(i) || !try_plan(s, from.repairs | only(i), severity(best.symptoms), &tried)) {
            continue;
        }
        const int gain = severity(best.symptoms) - severity(tried.symptoms);
        if (gain > 0 || (gain == 0 && best.repairs != from.repairs && tried.cost < best.cost)) {
            best = tried;
        }
    }
    return best;
}

// ---- Reporting ------------------------------------------------------------------------------------------------------

static int finding_with_code(const search *s, const char *code) {
    for (uint32_t i = 0; i < s->findings->count; i++) {
        if (strcmp(s->findings->items[i].code, code) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static int finding_of_repair(const search *s, int repair) {
    for (uint32_t i = 0; i < s->findings->count; i++) {
        if (s->repair_of[i] == repair) {
            return (int)i;
        }
    }
    return -1;
}

// Whether the plan adds a finding, repeats no listed finding's code with another repair, and fits in the list.
static bool is_new(const search *s, plan chosen) {
    uint32_t added = 0;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        if (chosen & only(i) && finding_of_repair(s, i) < 0) {
            if (finding_with_code(s, repairs[i].code) >= 0) {
                return false;
            }
            added++;
        }
    }
    return added && s->findings->count + added <= FR_MAX_FINDINGS;
}

static void add_finding(search *s, plan chosen, int repair, uint64_t pixels) {
    fr_findings *findings = s->findings;
    const uint32_t place = findings->count++;
    fr_advice told = {0};
    fr_setup setup;
    plan guesses;
    (void)apply_plan(s, chosen, &setup, &guesses, repair, &told);
    const bool is_guess = guesses & only(repair);
    fr_advice *advice = &findings->advice[place];
    fr_say(&advice->message, "%s%s",
           is_guess ? "This would explain it too, though nothing in the numbers shows it. " : "", told.message.chars);
    fr_say(&advice->fix, "%s%s", is_guess ? "Only if you find that in your code: " : "", told.fix.chars);
    fr_setup_describe(&setup, s->trial->subject.desc, &findings->repaired[place]);
    s->repair_of[place] = repair;
    findings->items[place] = (fr_finding){repairs[repair].code, advice->message.chars, advice->fix.chars, pixels,
                                          .repaired = &findings->repaired[place].desc};
}

// Adds a finding for each of the plan's repairs. Those without which nothing is drawn come first.
static void list(search *s, plan chosen, uint64_t pixels) {
    fr_findings *findings = s->findings;
    const uint32_t first = findings->count;
    const bool has_essentials = findings->symptoms & FR_INVISIBLE && __builtin_popcountll(chosen) > 1;
    for (int i = 0; has_essentials && i < REPAIR_COUNT; i++) {
        if (chosen & only(i) && finding_of_repair(s, i) < 0 && !count_pixels(s, chosen & ~only(i))) {
            add_finding(s, chosen, i, pixels);
        }
    }
    uint32_t together = 0;
    for (int i = 0; i < REPAIR_COUNT; i++) {
        if (!(chosen & only(i))) {
            continue;
        }
        if (finding_of_repair(s, i) < 0) {
            add_finding(s, chosen, i, pixels);
        }
        together |= 1U << finding_of_repair(s, i);
    }
    for (uint32_t i = first; i < findings->count; i++) {
        findings->items[i].needs = together & ~(1U << i);
    }
}

// A probe is small, so a plan is listed only once it has put pixels in the real target.
static bool list_if_drawn(search *s, plan chosen) {
    const uint64_t pixels = is_new(s, chosen) ? count_pixels(s, chosen) : 0;
    if (pixels) {
        list(s, chosen, pixels);
    }
    return pixels > 0;
}

static bool list_cures(search *s, plan settled) {
    for (int in_pairs = 0; in_pairs < 2 && !s->findings->count; in_pairs++) {
        find_cures(s, settled, in_pairs);
        for (int i = 0; i < s->cure_count; i++) {
            // A view that faces away has the same numbers as several mistakes in code, so there they are worth naming.
            if (!s->cures[i].has_guess || !s->findings->count || finding_with_code(s, "behind") == 0) {
                (void)list_if_drawn(s, s->cures[i].repairs);
            }
        }
    }
    return s->findings->count > 0;
}

// A reversed winding and a flipped Y cull the same faces, and only the user knows which way up the picture should be.
static void list_the_other_mirror(search *s) {
    const uint32_t culling = FR_INSIDE_OUT | FR_INVISIBLE;
    const int winding = finding_with_code(s, "winding");
    const int flip = finding_with_code(s, "y-flip");
    if (!(s->findings->symptoms & FR_INSIDE_OUT) || (winding < 0 && flip < 0) || finding_with_code(s, "inside") == 0) {
        return;
    }
    const char *other = winding < 0 ? "winding" : "y-flip";
    for (int i = 0; i < REPAIR_COUNT; i++) {
        outcome tried;
        if (strcmp(repairs[i].code, other) == 0 && try_plan(s, only(i), INT32_MAX, &tried) &&
            !(tried.symptoms & culling)) {
            (void)list_if_drawn(s, only(i));
        }
    }
}

// If both findings are listed as alternatives, adds to the later one how to tell them apart.
static void tell_apart(search *s, const char *code, const char *other, const char *how) {
    const int a = finding_with_code(s, code);
    const int b = finding_with_code(s, other);
    if (a >= 0 && b >= 0 && !(s->findings->items[FR_MAX(a, b)].needs >> FR_MIN(a, b) & 1)) {
        fr_say(&s->findings->advice[FR_MAX(a, b)].message, " To tell this from %s: %s", a > b ? other : code, how);
    }
}

static void tell_all_apart(search *s) {
    tell_apart(s, "winding", "y-flip",
               "turn culling off. If the picture is upside down it is the flip, and if it is upright the winding.");
    tell_apart(s, "inside", "winding",
               "it is the winding only if the mesh is a room or a sky, to be seen from inside.");
    tell_apart(s, "view-not-inverted", "handedness",
               "see which puts the camera where you meant, or give the intent's eye and target.");
    tell_apart(s, "depth-range", "near-far", "compare the planes above with those that your code passes.");
    tell_apart(s, "depth-test", "near-far",
               "if depth is reversed on purpose, the test and the projection must both be.");
}

// A number that is not finite is always listed, even if nothing is drawn with its stand-in.
static void list_broken_numbers(search *s) {
    for (int i = 0; i < REPAIR_COUNT && finding_with_code(s, "non-finite") < 0; i++) {
        if (repairs[i].apply == fr_repair_non_finite && is_new(s, only(i))) {
            list(s, only(i), count_pixels(s, only(i)));
        }
    }
}

void fr_search(fr_trial *trial, const fr_setup *setup, bool visible, fr_findings *findings) {
    search s = {.trial = trial, .given = setup, .findings = findings};
    outcome settled = {0};
    (void)try_plan(&s, 0, INT32_MAX, &settled);
    settled.symptoms = visible ? settled.symptoms & ~(uint32_t)FR_INVISIBLE : settled.symptoms | FR_INVISIBLE;
    findings->symptoms = settled.symptoms;

    outcome partial = settled; // the best so far that draws something
    bool cured = !settled.symptoms;
    for (int step = 0; !cured && step <= MAX_STEPS; step++) {
        cured = list_cures(&s, settled.repairs);
        const outcome next = cured ? settled : best_step(&s, settled);
        if (next.repairs == settled.repairs) {
            break;
        }
        settled = next;
        partial = next.symptoms & FR_INVISIBLE ? partial : next;
    }
    if (!cured) {
        findings->symptoms_left = list_if_drawn(&s, partial.repairs) ? partial.symptoms : findings->symptoms;
    }
    if (findings->symptoms & FR_BROKEN_NUMBERS) {
        list_broken_numbers(&s);
    }
    list_the_other_mirror(&s);
    tell_all_apart(&s);
}
