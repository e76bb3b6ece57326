// A build that leaves the back end out: this is linked with what stands for it.
#include "frusta/render.h"
#include "support/test.h"

static void count_device(void *user, const fr_device_info *info) {
    assert_string_equal(info->device, "cpu");
    ++*(int *)user;
}

TEST(vulkan_is_refused_and_the_cpu_is_listed) {
    fr_context *context = NULL;
    fr_renderer *renderer = NULL;
    int count = 0;
    assert_ok(fr_context_create(NULL, &context, &error));
    assert_fails(fr_renderer_create(context, &(fr_renderer_desc){.device = "vulkan"}, &renderer, &error),
                 FR_ERROR_UNSUPPORTED, "no Vulkan back end");
    assert_null(renderer);
    assert_fails(fr_context_list_devices(context, count_device, &count, &error), FR_ERROR_UNSUPPORTED,
                 "no Vulkan back end");
    assert_int_equal(count, 1);
    fr_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(vulkan_is_refused_and_the_cpu_is_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
