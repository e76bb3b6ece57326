// Mistakes in the projection's x and y.
#include "explain/repairs/repair.h"

#include "math/scalar.h"

// The whole degrees that are tried when no intent is given.
#define NARROWEST_DEGREES 20
#define WIDEST_DEGREES 120
#define STAND_IN_DEGREES 60

typedef enum fov_mistake {
    DEGREES_AS_RADIANS,
    CONVERTED_TWICE,
    NOT_HALVED,
    UNKNOWN_MISTAKE,
} fov_mistake;

// What tan(fov / 2) comes to with this mistake.
static double tangent_with(fov_mistake mistake, double degrees) {
    const double radians = degrees * FR_PI / 180;
    return fr_tan(mistake == DEGREES_AS_RADIANS ? degrees / 2
                  : mistake == CONVERTED_TWICE  ? radians * FR_PI / 360
                                                : radians);
}

// How far the projection is from what the mistake gives, in units of what its rounding allows.
static double misfit(const fr_setup *setup, const fr_projection_params *params, fov_mistake mistake, double degrees) {
    const double scale = copysign(params->scale[Y], params->scale[X]);
    const double allowed = ENTRY(setup->rounding, Y, Y) + (1e-4 * fmax(1, fabs(scale)));
    return fabs(scale - (1 / tangent_with(mistake, degrees))) / allowed;
}

static fov_mistake find_mistake(const fr_setup *setup, const fr_projection_params *params, double *degrees) {
    if (setup->intent.fov_y != 0) {
        *degrees = setup->intent.fov_y * 180 / FR_PI;
        fov_mistake mistake = DEGREES_AS_RADIANS;
        while (mistake < UNKNOWN_MISTAKE && misfit(setup, params, mistake, *degrees) > 4) {
            mistake++;
        }
        return mistake;
    }
    fov_mistake found = UNKNOWN_MISTAKE;
    double least = 1;
    *degrees = STAND_IN_DEGREES;
    for (int whole = NARROWEST_DEGREES; whole <= WIDEST_DEGREES; whole++) {
        for (fov_mistake mistake = DEGREES_AS_RADIANS; mistake <= CONVERTED_TWICE; mistake++) {
            if (misfit(setup, params, mistake, whole) < least) {
                least = misfit(setup, params, mistake, whole);
                found = mistake;
                *degrees = whole;
            }
        }
    }
    return found;
}

static void advise_degrees(const fr_attempt *attempt, const fr_projection_params *params, fov_mistake mistake,
                           double degrees) {
    fr_advice *advice = attempt->advice;
    fr_say(&advice->message, "The vertical field of view is %.4g degrees%s", fr_projection_fov_degrees(params),
           params->scale[X] < 0 ? ", with the picture turned half round" : "");
    if (mistake == DEGREES_AS_RADIANS) {
        fr_say(&advice->message, ". That is what %.4g gives when it is taken as radians.", degrees);
    } else if (mistake == CONVERTED_TWICE) {
        fr_say(&advice->message, ". That is %.4g degrees converted to radians twice.", degrees);
        fr_say(&advice->fix, "The builder takes degrees and converts them itself: pass it %.4g.", degrees);
        return;
    } else if (mistake == NOT_HALVED) {
        fr_say(&advice->message, ". The tangent was taken of the whole %.4g degrees.", degrees);
        fr_say(&advice->fix, "Halve the angle: the y scale is 1 / tan(fov / 2).");
        return;
    } else if (attempt->setup->intent.fov_y != 0) {
        fr_say(&advice->message, ", but you meant %.4g.", degrees);
    } else {
        fr_say(&advice->message, ", as comes of an angle in the wrong unit. It was tried at %.4g degrees.", degrees);
    }
    if (fr_api_of(attempt->setup) == FR_API_UNITY) {
        fr_say(&advice->fix, "Pass the vertical angle to Matrix4x4.Perspective in degrees: %.4g.", degrees);
        return;
    }
    fr_say(&advice->fix, "Pass the vertical angle to %s in radians: %.4g degrees is %.4g.",
           fr_name_of_projection(attempt->setup), degrees, degrees * FR_PI / 180);
}

bool fr_repair_degrees(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    const fr_projection_params params = fr_setup_projection(setup);
    if (!params.perspective) {
        return false;
    }
    const double fov = fr_projection_fov_degrees(&params);
    const bool absurd = params.scale[X] < 0 || fov < 5 || fov > 170;
    if (!absurd && !(fr_symptoms_in_numbers(attempt->subject, setup) & FR_WRONG_FOV) && setup->intent.fov_y != 0) {
        return false;
    }
    double degrees;
    const fov_mistake mistake = find_mistake(setup, &params, &degrees);
    if (mistake == UNKNOWN_MISTAKE && setup->intent.fov_y == 0 && !absurd) {
        return false;
    }
    *attempt->is_guess = !absurd && setup->intent.fov_y == 0 && fabs(fov - round(fov)) < 0.01;
    if (attempt->advice) {
        advise_degrees(attempt, &params, mistake, degrees);
    }
    const double factor = 1 / (fr_tan(degrees * FR_PI / 360) * copysign(params.scale[Y], params.scale[X]));
    for (int axis = X; axis <= Y; axis++) {
        ENTRY(setup->matrices[PROJECTION], axis, axis) *= factor;
        ENTRY(setup->rounding, axis, axis) *= fabs(factor);
    }
    ENTRY(setup->matrices[PROJECTION], X, Y) *= factor;
    return true;
}

static void advise_aspect(const fr_attempt *attempt, const fr_projection_params *params, double stretch) {
    const fr_viewport viewport = attempt->setup->viewport;
    fr_advice *advice = attempt->advice;
    const double given = fabs(params->scale[Y] / params->scale[X]);
    const double needed = given / stretch;
    fr_say(&advice->message,
           "The projection's aspect is %.4g, but the viewport's is %g / %g = %.4g, so everything is %.3g times too %s.",
           given, viewport.width, fabsf(viewport.height), needed, fmax(stretch, 1 / stretch),
           stretch > 1 ? "narrow" : "wide");
    if (fabs((given * needed) - 1) < 0.01) {
        fr_say(&advice->message, " That is the height over the width.");
    } else if (fabs(given - floor(needed)) < 0.005) {
        fr_say(&advice->message, " A division of integers gives that.");
    }
    fr_say(&advice->fix, "Build the projection with the aspect (float)width / height = %.4g, again on every resize.",
           needed);
}

bool fr_repair_aspect(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    if (!(fr_symptoms_in_numbers(attempt->subject, setup) & FR_STRETCHED)) {
        return false;
    }
    const fr_projection_params params = fr_setup_projection(setup);
    const double stretch = fr_stretch_of(setup, &params);
    if (attempt->advice) {
        advise_aspect(attempt, &params, stretch);
    }
    const int axis = attempt->variant;
    ENTRY(setup->matrices[PROJECTION], axis, axis) *= axis == X ? stretch : 1 / stretch;
    ENTRY(setup->rounding, axis, axis) *= axis == X ? stretch : 1 / stretch;
    return true;
}

bool fr_repair_projection_y(const fr_attempt *attempt) {
    fr_setup *setup = attempt->setup;
    fr_advice *advice = attempt->advice;
    if (advice) {
        const fr_projection_params params = fr_setup_projection(setup);
        if (fr_symptoms_in_numbers(attempt->subject, setup) & FR_UPSIDE_DOWN) {
            fr_say(&advice->message,
                   "The picture is upside down, which reverses every triangle's winding too. In %s a viewport of %s "
                   "height puts NDC +y at the %s, and the projection's y scale is %+.4g.",
                   fr_name_of_api(setup), setup->viewport.height < 0 ? "negative" : "positive",
                   fr_setup_ndc_up(setup) > 0 ? "top" : "bottom", params.scale[Y]);
        } else {
            fr_say(&advice->message, "The picture may be upside down, since a flipped Y reverses the winding too.");
        }
        fr_say(&advice->fix, "Negate the y that the projection gives: %s.",
               params.known && params.center[Y] == 0 ? "projection[1][1] *= -1" : "clip.y = -clip.y in the shader");
        if (fr_api_of(setup) == FR_API_VULKAN) {
            fr_say(&advice->fix, " Or %s the viewport, but not both.",
                   setup->viewport.height < 0 ? "stop flipping" : "flip");
        }
    }
    *attempt->is_guess = !(fr_symptoms_in_numbers(attempt->subject, setup) & FR_UPSIDE_DOWN);
    fr_dmat4_scale_row(&setup->matrices[PROJECTION], Y, -1);
    return true;
}
