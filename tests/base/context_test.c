// The context, and the memory, messages and images that go through it.
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "support/metered_allocator.h"
#include "support/posix.h"
#include "support/test.h"

#include <stdio.h>

static fr_context *create_metered(meter *counts) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.allocator = metered_allocator(counts)}, &context, &error));
    return context;
}

static void destroy_metered(fr_context *context, const meter *counts) {
    fr_context_destroy(context);
    assert_int_equal(counts->live_blocks, 0);
}

TEST(a_bad_descriptor_is_refused_by_name) {
    const struct {
        fr_context_desc desc;
        const char *words;
    } cases[] = {
        {{.thread_count = FR_MAX_THREADS + 1}, "thread_count"},
        {{.isa = "mmx"}, "isa is 'mmx'"},
        {{.allocator.allocate = meter_allocate}, "allocator"},
        {{.allocator.release = meter_release}, "allocator"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        fr_context *context = NULL;
        assert_fails(fr_context_create(&cases[i].desc, &context, &error), FR_ERROR_ARGUMENT, cases[i].words);
        assert_null(context);
    }
    assert_fails(fr_context_create(NULL, NULL, &error), FR_ERROR_ARGUMENT, "context");
    assert_int_equal(fr_context_create(NULL, NULL, NULL), FR_ERROR_ARGUMENT);
}

TEST(the_descriptor_overrides_the_environments_instruction_set) {
    fr_context *context = NULL;
    assert_int_equal(setenv("FRUSTA_ISA", "mmx", 1), 0);
    assert_fails(fr_context_create(NULL, &context, &error), FR_ERROR_ARGUMENT, "FRUSTA_ISA is 'mmx'");
    assert_ok(fr_context_create(&(fr_context_desc){.isa = "portable", .thread_count = 5}, &context, &error));
    assert_int_equal(fr_context_thread_count(context), 5);
    fr_context_destroy(context);

    assert_int_equal(setenv("FRUSTA_ISA", "portable", 1), 0);
    assert_ok(fr_context_create(NULL, &context, &error));
    assert_string_equal(fr_context_isa(context), "portable");
    fr_context_destroy(context);
}

TEST(another_architectures_instruction_set_is_refused) {
    fr_context *context = NULL;
#if defined(__aarch64__)
    assert_fails(fr_context_create(&(fr_context_desc){.isa = "avx2"}, &context, &error), FR_ERROR_UNSUPPORTED,
                 "avx2, which this CPU lacks; its best is neon");
#else
    assert_fails(fr_context_create(&(fr_context_desc){.isa = "neon"}, &context, &error), FR_ERROR_UNSUPPORTED,
                 "neon, which this CPU lacks");
#endif
}

TEST(creation_leaks_nothing_when_an_allocation_fails) {
    meter counts = {0};
    destroy_metered(create_metered(&counts), &counts);
    const long request_count = counts.requests;
    assert_true(request_count > 0);
    for (long nth = 1; nth <= request_count; nth++) {
        meter_refuse(&counts, nth);
        fr_context *context = NULL;
        const fr_context_desc desc = {.allocator = metered_allocator(&counts)};
        assert_fails(fr_context_create(&desc, &context, &error), FR_ERROR_MEMORY, "memory");
        assert_int_equal(counts.live_blocks, 0);
    }
}

TEST(blocks_are_aligned_and_zeroed_at_any_size) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(NULL, &context, &error));
    const size_t sizes[] = {0, 1, 63, 4097, 3 << 20};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        uint8_t *block = fr_alloc_zeroed(context, sizes[i], 1);
        assert_true(block && (uintptr_t)block % FR_ALIGNMENT == 0);
        for (size_t byte = 0; block && byte < sizes[i]; byte += 31) {
            assert_int_equal(block[byte], 0);
            block[byte] = 1;
        }
        fr_free(context, block);
    }
    fr_context_destroy(context);
}

TEST(a_size_that_overflows_never_reaches_the_allocator) {
    meter counts = {0};
    fr_context *context = create_metered(&counts);
    const long requests = counts.requests;
    assert_null(fr_alloc(context, SIZE_MAX / 2 + 2, 2));
    assert_null(fr_alloc_zeroed(context, SIZE_MAX, 1));
    assert_int_equal(counts.requests, requests);
    destroy_metered(context, &counts);
}

TEST(an_array_keeps_its_items_when_it_grows_or_cannot) {
    meter counts = {0};
    fr_context *context = create_metered(&counts);
    FR_ARRAY(size_t) squares = {0};
    int refusals = 0;
    for (size_t i = 0; i < 1000; i++) {
        meter_refuse(&counts, 1);
        if (!FR_PUSH(context, squares, i * i)) {
            refusals++;
            assert_true(FR_PUSH(context, squares, i * i));
        }
    }
    assert_in_range(refusals, 1, 10);
    assert_int_equal(squares.count, 1000);
    for (size_t i = 0; i < squares.count; i++) {
        assert_int_equal(squares.items[i], i * i);
    }
    fr_free(context, squares.items);
    destroy_metered(context, &counts);
}

TEST(images_are_made_within_their_limits) {
    meter counts = {0};
    fr_context *context = create_metered(&counts);
    fr_image image = {0};
    assert_fails(fr_image_create(context, 0, 3, FR_FORMAT_R32F, &image, &error), FR_ERROR_ARGUMENT, "0x3");
    assert_fails(fr_image_create(context, 3, 16385, FR_FORMAT_R32F, &image, &error), FR_ERROR_LIMIT, "16384");
    assert_fails(fr_image_create(context, 3, 3, (fr_format)99, &image, &error), FR_ERROR_ARGUMENT, "format");
    meter_refuse(&counts, 1);
    assert_fails(fr_image_create(context, 3, 3, FR_FORMAT_R32F, &image, &error), FR_ERROR_MEMORY, "memory");
    assert_ok(fr_image_create(context, 5, 3, FR_FORMAT_R32F, &image, &error));
    assert_true(image.pixels && image.width == 5 && image.height == 3 && image.row_bytes == 20);
    fr_image_destroy(context, &image);
    fr_image_destroy(context, &image);
    destroy_metered(context, &counts);
}

TEST(memory_is_counted_while_it_is_held_and_the_limit_is_named) {
    meter counts = {0};
    fr_context *context = NULL;
    const fr_context_desc desc = {.allocator = metered_allocator(&counts), .thread_count = 1, .limits.memory = 1000000};
    assert_ok(fr_context_create(&desc, &context, &error));
    fr_image images[2];
    for (int round = 0; round < 3; round++) {
        assert_ok(fr_image_create(context, 400, 400, FR_FORMAT_R32F, &images[0], &error));
        assert_fails(fr_image_create(context, 400, 400, FR_FORMAT_R32F, &images[1], &error), FR_ERROR_MEMORY,
                     "the limit is 1000000 bytes; raise limits.memory");
        assert_false(fr_memory_reserve(context, 400000));
        fr_image_destroy(context, &images[0]);
        assert_true(fr_memory_reserve(context, 400000));
        assert_null(fr_alloc(context, 640000, 1));
        fr_memory_give_back(context, 400000);
    }
    meter_refuse(&counts, 1);
    fr_error refusal;
    assert_int_equal(fr_image_create(context, 3, 3, FR_FORMAT_R32F, &images[0], &refusal), FR_ERROR_MEMORY);
    assert_string_equal(refusal.message, "out of memory");
    destroy_metered(context, &counts);
}

TEST(a_limit_of_zero_is_its_default) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.limits.objects = 7}, &context, &error));
    const fr_limits limits = fr_context_limits(context);
    assert_true(limits.file_size == 17179869184 && limits.triangles == 1000000000 && limits.objects == 7);
    assert_true(limits.nesting == 100000 && limits.texture_size == 16384 && limits.expansion == 1024);
#ifdef _SC_PHYS_PAGES
    assert_in_range(limits.memory, 1 << 20, (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
#else
    assert_in_range(limits.memory, 1 << 20, (uint64_t)1 << 48);
#endif
    fr_context_destroy(context);
}

static void keep_warning(void *user, const char *message) {
    fr_error *kept = user;
    (void)snprintf(kept->message, sizeof kept->message, "%s", message);
}

TEST(a_message_is_one_bounded_line) {
    fr_error report = {0};
    assert_int_equal(FR_FAIL(&report, FR_ERROR_FILE, "%s", "a\nb\x1b[0m \xc3\xa9"), FR_ERROR_FILE);
    fr_error_set(&report, FR_ERROR_DAMAGED, "line %d: %s", 7, report.message);
    assert_int_equal(report.status, FR_ERROR_DAMAGED);
    assert_string_equal(report.message, "line 7: a?b?[0m \xc3\xa9");
    fr_error_set(&report, FR_ERROR_FILE, "%s", "\xc2\x9bm \xc2\x80 \xc2\xa0 \xc3\x9b \xc2");
    assert_string_equal(report.message, "??m ?? \xc2\xa0 \xc3\x9b \xc2");
    fr_error_set(&report, FR_ERROR_LIMIT, "%5000d", 1);
    assert_int_equal(strlen(report.message), sizeof report.message - 1);

    fr_context *context = NULL;
    const fr_context_desc desc = {.on_warning = keep_warning, .warning_user = &report};
    assert_ok(fr_context_create(&desc, &context, &error));
    fr_warn(context, "%d\r%d", 1, 2);
    assert_string_equal(report.message, "1?2");
    fr_context_destroy(context);
}

static void assert_span(const fr_error *report, int index, const char *field, const char *words) {
    const fr_field_span span = report->spans[index];
    assert_string_equal(span.field, field);
    assert_int_equal(span.end - span.begin, strlen(words));
    assert_memory_equal(report->message + span.begin, words, strlen(words));
}

TEST(a_wrapped_error_keeps_its_field_and_the_place_of_its_words) {
    fr_error report;
    assert_int_equal(FR_INVALID(&report, "size", " is %d, but must be under ", 9), FR_ERROR_ARGUMENT);
    fr_error_append_field(&report, "limits.size", "the limit");
    assert_int_equal(FR_WRAP(&report, &report, "%s: ", "size"), FR_ERROR_ARGUMENT);
    assert_string_equal(report.message, "size: size is 9, but must be under the limit");
    assert_string_equal(report.field, "size");
    assert_int_equal(report.spans[0].begin, 6);
    assert_span(&report, 0, "size", "size");
    assert_span(&report, 1, "limits.size", "the limit");
    assert_null(report.spans[2].field);

    fr_error_wrap(&report, &report, "%1000d", 1); // which pushes the last words off the end
    assert_span(&report, 0, "size", "size");
    assert_null(report.spans[1].field);
    fr_error_set(&report, FR_ERROR_FILE, "another");
    assert_true(!report.field && !report.spans[0].field);
}

TEST(a_lack_of_memory_gets_its_remedy_once_whatever_the_file_is_called) {
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.limits.memory = 1000000}, &context, &error));
    assert_null(fr_alloc(context, 1000000, 1));
    fr_error report;
    fr_error_set(&report, FR_ERROR_MEMORY, "%s: out of memory", "a; raise limits.memory");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(fr_conclude(context, FR_ERROR_MEMORY, &report), FR_ERROR_MEMORY);
        assert_string_equal(report.message,
                            "a; raise limits.memory: out of memory: the limit is 1000000 bytes; raise limits.memory");
    }
    assert_string_equal(report.field, "limits.memory");
    assert_int_equal(report.spans[0].end, strlen(report.message));
    fr_context_destroy(context);
}

static void keep_report(void *user, fr_warning code, const fr_error *report) {
    assert_int_equal(code, FR_WARNING_UNREAD_FILE);
    *(fr_error *)user = *report;
}

TEST(a_warning_carries_the_failure_that_was_passed_over) {
    fr_error kept = {0};
    fr_context *context = NULL;
    assert_ok(fr_context_create(&(fr_context_desc){.on_report = keep_report, .warning_user = &kept}, &context, &error));
    fr_warn_unread(context, &(fr_error){FR_ERROR_FILE, "a.png is outside", .field = "confine"}, "it");
    assert_int_equal(kept.status, FR_ERROR_FILE);
    assert_string_equal(kept.field, "confine");
    assert_string_equal(kept.message, "a.png is outside; going on without it");
    fr_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_descriptor_is_refused_by_name),
        cmocka_unit_test(the_descriptor_overrides_the_environments_instruction_set),
        cmocka_unit_test(another_architectures_instruction_set_is_refused),
        cmocka_unit_test(creation_leaks_nothing_when_an_allocation_fails),
        cmocka_unit_test(blocks_are_aligned_and_zeroed_at_any_size),
        cmocka_unit_test(a_size_that_overflows_never_reaches_the_allocator),
        cmocka_unit_test(an_array_keeps_its_items_when_it_grows_or_cannot),
        cmocka_unit_test(images_are_made_within_their_limits),
        cmocka_unit_test(memory_is_counted_while_it_is_held_and_the_limit_is_named),
        cmocka_unit_test(a_limit_of_zero_is_its_default),
        cmocka_unit_test(a_message_is_one_bounded_line),
        cmocka_unit_test(a_wrapped_error_keeps_its_field_and_the_place_of_its_words),
        cmocka_unit_test(a_lack_of_memory_gets_its_remedy_once_whatever_the_file_is_called),
        cmocka_unit_test(a_warning_carries_the_failure_that_was_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
