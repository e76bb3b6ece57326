// The presets, their names and their check.
#include "presets.h"

#include <stdio.h>

TEST(presets_make_their_apis_choices) {
    for (const preset *p = presets; p != PRESETS_END; p++) {
        const fr_convention c = p->get();
        assert_ok(fr_convention_check(c, &error));
        assert_int_equal(c.world == FR_RIGHT_HANDED, p->world_hand > 0);
        assert_int_equal(c.view_axes == FR_VIEW_AXES_MINUS_Z_Y_UP, p->forward_z < 0);
        assert_int_equal(c.view_axes == FR_VIEW_AXES_PLUS_Z_Y_DOWN, p->upward_y < 0);
        assert_int_equal(c.clip_depth == FR_CLIP_MINUS_W_TO_W, p->least_depth < 0);
        assert_int_equal(c.ndc_y == FR_Y_UP, p->ndc_up > 0);
        assert_int_equal(c.viewport_y == FR_Y_UP, p->viewport_up > 0);
        assert_int_equal(c.window_y == FR_Y_UP, p->bottom_left);
        assert_int_equal(c.front_face == FR_CLOCKWISE, p->clockwise);
        assert_int_equal(c.vectors == FR_ROW_VECTORS, p->row_vectors);
        assert_int_equal(c.provoking_vertex == FR_PROVOKING_LAST, p->last_provokes);
        assert_int_equal(c.pixel_center, p->pixel_center);
        assert_false(c.reversed_depth);
    }
}

TEST(presets_are_listed_and_found_by_name) {
    for (size_t i = 0; i < PRESET_COUNT; i++) {
        assert_string_equal(fr_convention_preset_name(i), presets[i].name);
        const fr_convention found = fr_convention_from_name(presets[i].name, NULL);
        const fr_convention expected = presets[i].get();
        assert_memory_equal(&found, &expected, sizeof found);
    }
    assert_null(fr_convention_preset_name(PRESET_COUNT));
    assert_null(fr_convention_preset_name(SIZE_MAX));
}

TEST(an_unknown_name_is_answered_with_the_known_ones) {
    fr_error error = {0};
    const fr_convention found = fr_convention_from_name("vulkan_flipped", &error);
    assert_memory_equal(&found, &(fr_convention){0}, sizeof found);
    assert_int_equal(error.status, FR_ERROR_ARGUMENT);
    assert_contains(error.message, "\"vulkan_flipped\"");
    for (const preset *p = presets; p != PRESETS_END; p++) {
        assert_contains(error.message, p->name);
    }
    assert_int_equal(fr_convention_from_name("", NULL).world, 0);
    assert_int_equal(fr_convention_from_name(NULL, &error).world, 0);
    assert_contains(error.message, "name is NULL");
}

// The builders have a quicker check of their own, which must agree.
TEST(every_bad_choice_is_named) {
    const struct {
        const char *field;
        int choices;
    } fields[] = {{"world", 2},      {"view_axes", 3},  {"clip_depth", 2},   {"ndc_y", 2},   {"window_y", 2},
                  {"viewport_y", 2}, {"front_face", 2}, {"pixel_center", 3}, {"vectors", 2}, {"provoking_vertex", 2}};
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        for (int value = 0; value < 256; value++) {
            fr_convention c = fr_convention_opengl();
            ((uint8_t *)&c)[i] = (uint8_t)value;
            const bool valid = value >= 1 && value <= fields[i].choices;
            assert_int_equal(fr_orthographic(c, 2, 2, 0, 1, NULL).m[0] == 1, valid);
            if (valid) {
                assert_ok(fr_convention_check(c, &error));
            } else {
                assert_fails(fr_convention_check(c, &error), FR_ERROR_ARGUMENT, fields[i].field);
            }
        }
    }
}

static void assert_has_row(const char *page, const preset *p) {
    const char *const centers[] = {
        [FR_PIXEL_CENTER_HALF] = "half", [FR_PIXEL_CENTER_INTEGER] = "integer", [FR_PIXEL_CENTER_ENDS] = "ends"};
    char row[200];
    (void)snprintf(row, sizeof row, "| `%s` | %s | %cZ, %cY | %s..w | %s | %s | %s | %s | %s | %s | %s |\n", p->name,
                   p->world_hand > 0 ? "right" : "left", p->forward_z > 0 ? '+' : '-', p->upward_y > 0 ? '+' : '-',
                   p->least_depth < 0 ? "-w" : "0", p->ndc_up > 0 ? "up" : "down",
                   p->ndc_up == p->viewport_up ? "H" : "-H", p->bottom_left ? "bottom left" : "top left",
                   centers[p->pixel_center], p->clockwise ? "CW" : "CCW", p->last_provokes ? "last" : "first",
                   p->row_vectors ? "row" : "column");
    if (!strstr(page, row)) {
        fail_msg("the manual lacks the row %s", row);
    }
}

TEST(the_manual_has_each_presets_row) {
    static char page[1 << 16];
    FILE *file = fopen("docs/conventions.md", "r");
    if (file) {
        page[fread(page, 1, sizeof page - 1, file)] = '\0';
        (void)fclose(file);
    }
    for (const preset *p = presets; p != PRESETS_END; p++) {
        assert_has_row(page, p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_make_their_apis_choices),
        cmocka_unit_test(presets_are_listed_and_found_by_name),
        cmocka_unit_test(an_unknown_name_is_answered_with_the_known_ones),
        cmocka_unit_test(every_bad_choice_is_named),
        cmocka_unit_test(the_manual_has_each_presets_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
