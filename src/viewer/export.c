#include "export.h"

#include "cli/buffer.h"
#include "cli/collisions.h"
#include "cli/render_flags.h"
#include "cli/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_IN_A_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:"
#define LONGEST_NAME_SHOWN 200

// ---- Pictures -------------------------------------------------------------------------------------------------------

// With no output named it is as for a turntable, NAME-{frame}.png, since there may be many.
static cli_exit settle_outputs(cli_render_settings *settings) {
    return cli_settle_outputs(settings, cli_has_outputs(&settings->outputs) ? 1 : 2, NULL, NULL);
}

cli_exit export_check_outputs(const cli_render_settings *settings) {
    cli_render_settings trial = *settings;
    return settle_outputs(&trial);
}

// A name that the user did not choose must not replace a file.
static cli_exit skip_taken_numbers(stage *set, const cli_outputs *outputs) {
    for (char path[CLI_PATH_BYTES];; set->saved_count++) {
        CLI_TRY(cli_output_path(outputs, CLI_COLOR, set->saved_count, path));
        if (cli_os_look_at(path).kind == CLI_NO_FILE && !cli_os_is_link(path)) {
            return CLI_OK;
        }
    }
}

// A texture may have been saved again, or a library changed, since the models were read.
static cli_exit spare_mentions(stage *set, const cli_outputs *outputs) {
    if (files_can_be_read_again(&set->files)) {
        cli_models_list_mentions(&set->models, &set->settings.arguments);
        cli_models_stop_clock(&set->models);
    }
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (outputs->patterns[channel]) {
            char path[CLI_PATH_BYTES];
            CLI_TRY(cli_output_path(outputs, channel, set->saved_count, path));
            CLI_TRY(cli_mentions_spare(&set->models.mentions, cli_output_flag(channel), path));
        }
    }
    return CLI_OK;
}

static cli_exit save_images(stage *set, cli_images *images, fr_save_group **group) {
    fr_context *context = set->models.context;
    cli_render_settings settings = set->settings;
    CLI_TRY(settle_outputs(&settings));
    CLI_TRY((settings.outputs.is_default ? skip_taken_numbers : spare_mentions)(set, &settings.outputs));
    CLI_TRY(CLI_CALL(cli_images_create, images, context, &settings.outputs, settings.size));
    fr_shot shot = {rig_camera(&set->rig), settings.size.width, settings.size.height};
    shot.camera.axes = (fr_camera_axes)settings.axes;
    const fr_render_desc desc = cli_describe_picture(&settings, &set->models, shot.camera, images);
    if (cli_has_images(&settings.outputs)) {
        CLI_TRY(CLI_CALL(fr_render, set->renderer, set->models.scene, &desc));
    }
    CLI_TRY(CLI_CALL(fr_save_group_create, context, group));
    const cli_frame_files what = {&set->models, *group, images, {&shot, 1, desc.up}};
    char path[CLI_PATH_BYTES] = "";
    for (cli_channel channel = CLI_CHANNEL_COUNT; channel-- > 0;) { // the picture last, for the notice to name
        if (settings.outputs.patterns[channel]) {
            CLI_TRY(cli_output_path(&settings.outputs, channel, set->saved_count, path));
            CLI_TRY(CLI_CALL(cli_save_output, &settings, &what, channel, path));
        }
    }
    CLI_TRY(CLI_CALL(fr_save_group_commit, *group));
    set->saved_count++;
    overlay_write(&set->overlay, LINE_NOTICE, "Saved %s", path);
    return CLI_OK;
}

void export_picture(stage *set) {
    cli_images images = {0};
    fr_save_group *group = NULL;
    (void)save_images(set, &images, &group);
    fr_save_group_destroy(group);
    cli_images_destroy(&images, set->models.context);
}

// ---- Text -----------------------------------------------------------------------------------------------------------

typedef struct numeral {
    char text[32];
} numeral;

// With no more digits than read back as the same double.
static numeral spelled(double value) {
    numeral result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value) {
            break;
        }
    }
    return result;
}

static void put_vector(cli_buffer *out, const char *flag, fr_dvec3 v) {
    cli_buffer_print(out, " --%s %s,%s,%s", flag, spelled(v.x).text, spelled(v.y).text, spelled(v.z).text);
}

static void put_number_unless_zero(cli_buffer *out, const char *flag, double value) {
    if (value != 0) {
        cli_buffer_print(out, " --%s %s", flag, spelled(value).text);
    }
}

// So that a shell reads the same bytes back, and a terminal meets no control character.
static void put_quoted(cli_buffer *out, const char *word) {
    if (word[strspn(word, PLAIN_IN_A_SHELL)] == '\0') {
        cli_buffer_print(out, "%s", word);
        return;
    }
    char *harmless = cli_text(word, CLI_FOR_TERMINAL);
    if (harmless && strcmp(harmless, word) == 0 && !strchr(word, '\'')) {
        cli_buffer_print(out, "'%s'", word);
    } else {
        cli_buffer_print(out, "$'");
        for (; *word; word++) {
            cli_buffer_print(out, strchr(PLAIN_IN_A_SHELL " ", *word) ? "%c" : "\\%03o", (unsigned char)*word);
        }
        cli_buffer_print(out, "'");
    }
    free(harmless);
}

static void put_flag(void *out, const char *name, const char *value) {
    cli_buffer_print(out, " --%s%s", name, value ? " " : "");
    put_quoted(out, value ? value : "");
}

static void put_command(cli_buffer *out, const stage *set) {
    cli_buffer_print(out, "frusta render");
    for (uint32_t i = 0; i < set->files.count; i++) {
        const char *path = set->files.paths[i];
        cli_buffer_print(out, path[0] == '-' && path[1] ? " ./" : " "); // or it would be read as a flag
        put_quoted(out, path);
    }
    const fr_camera camera = rig_camera(&set->rig);
    cli_buffer_print(out, " --size %ux%u", set->settings.size.width, set->settings.size.height);
    put_vector(out, "eye", camera.eye);
    put_vector(out, "target", camera.target);
    put_vector(out, "up", camera.up);
    const double flag_degrees = set->settings.fov_degrees.value;
    const bool is_by_flags = camera.fov_y == (flag_degrees > 0 ? cli_radians(flag_degrees) : FR_DEFAULT_FOV_Y);
    put_number_unless_zero(out, "fov",
                           set->rig.orthographic ? 0
                           : is_by_flags         ? flag_degrees
                                                 : camera.fov_y / M_PI * 180);
    put_number_unless_zero(out, "ortho", camera.ortho_height);
    put_number_unless_zero(out, "near", camera.near_distance);
    put_number_unless_zero(out, "far", camera.far_distance);
    if (set->player.animation != FR_REST_POSE) {
        cli_buffer_print(out, " --animation %u --time %s", set->player.animation,
                         spelled(player_seconds(&set->player)).text);
    }
    cli_render_settings_visit(&set->settings, true, put_flag, out);
}

static void print_line(const char *line) {
    (void)puts(line);
    (void)cli_flush_output();
}

void export_command(stage *set) {
    cli_buffer command = {0};
    put_command(&command, set);
    if (!command.has_failed) {
        print_line(command.text);
        SDL_SetClipboardText(command.text);
        overlay_write(&set->overlay, LINE_NOTICE, "Printed and copied the command for this view");
    } else {
        cli_say("out of memory");
    }
    free(command.text);
}

void export_pick(stage *set, surface_point picked) {
    overlay_erase(&set->overlay, LINE_PICK);
    if (picked.object_id == 0) {
        return;
    }
    const char *name = fr_scene_object_name(set->models.scene, picked.object_id - 1);
    const fr_dvec3 point = rig_round(&set->rig, picked.point);
    overlay_write(&set->overlay, LINE_PICK, "Object %u%s%.*s at %s,%s,%s", picked.object_id, *name ? " " : "",
                  LONGEST_NAME_SHOWN, name, spelled(point.x).text, spelled(point.y).text, spelled(point.z).text);
    set->overlay.picked_point = picked.point;
    char *line = cli_text(set->overlay.lines[LINE_PICK], CLI_FOR_TERMINAL);
    print_line(line ? line : "");
    free(line);
}
