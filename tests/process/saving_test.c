// What a save leaves in its folder when it is cut short, on file systems with unnamed files and without.
#include "base/error.h"
#include "base/os.h"
#include "io/model/fixture.h"
#include "io/save.h"
#include "support/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#ifdef _WIN32
#include <process.h>
#include <windows.h>
#endif

#define KILLED 9 // the status that a process ends itself with, where there are no signals

static bool allows_unnamed;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): the linker's
int __real_fr_os_create_unnamed(const fr_os_target *target);
int __wrap_fr_os_create_unnamed(const fr_os_target *target);

int __wrap_fr_os_create_unnamed(const fr_os_target *target) {
    errno = EOPNOTSUPP;
    return allows_unnamed ? __real_fr_os_create_unnamed(target) : -1;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

typedef enum ending {
    FINISHES,
    FAILS,
    IS_KILLED,
} ending;

static fr_status write_in_halves(fr_context *context, const void *how, fr_output_file *file, fr_error *error) {
    (void)context;
    FR_TRY(fr_output_file_write(file, "lat", 3, error));
    if (*(const ending *)how == IS_KILLED) {
#ifdef _WIN32
        (void)TerminateProcess(GetCurrentProcess(), KILLED);
#else
        (void)raise(SIGKILL);
#endif
    }
    return *(const ending *)how == FAILS ? FR_FAIL(error, FR_ERROR_FILE, "gave up")
                                         : fr_output_file_write(file, "est", 3, error);
}

static fr_status save(ending how, fr_error *error) {
    return fr_save_file(the.context, "picture", &(fr_save_desc){0}, write_in_halves, &how, error);
}

static void assert_holds(const char *text) {
    char found[16] = "";
    FILE *file = fopen("picture", "rb");
    assert_true(file && fgets(found, sizeof found, file));
    assert_true(file && fclose(file) == 0);
    assert_string_equal(found, text);
}

static void remove_if_stray(void *count, const char *name) {
    if (fr_os_kind_at(name) == FR_OS_REGULAR && strcmp(name, "picture") != 0) {
        *(int *)count += remove(name) == 0;
    }
}

static int remove_strays(void) {
    int count = 0;
    fr_os_list_folder(".", remove_if_stray, &count);
    return count;
}

TEST(a_file_is_replaced_whole_or_kept) {
    for (int unnamed = 0; unnamed < 2; unnamed++) {
        allows_unnamed = unnamed;
        write_text("picture", "earlier");
        struct stat earlier;
        assert_true(chmod("picture", 0604) == 0);
        assert_int_equal(stat("picture", &earlier), 0);
        assert_fails(save(FAILS, &error), FR_ERROR_FILE, "gave up");
        assert_holds("earlier");
        assert_ok(save(FINISHES, &error));
        assert_holds("latest");
        struct stat about;
        assert_int_equal(stat("picture", &about), 0);
        assert_int_equal(about.st_mode, earlier.st_mode);
        assert_int_equal(remove_strays(), 0);
    }
}

// In a container, each run may have the process id of the one that was killed.
TEST(a_temporary_name_that_is_taken_is_passed_over) {
    for (int unnamed = 0; unnamed < 2; unnamed++) {
        allows_unnamed = unnamed;
        for (int serial = 0; serial < 50; serial++) {
            char name[64];
            (void)snprintf(name, sizeof name, ".frusta-%d-%d.tmp", getpid(), serial + 50 * unnamed);
            write_text(name, "another's");
        }
        write_text("picture", "earlier");
        assert_ok(save(FINISHES, &error));
        assert_holds("latest");
        assert_int_equal(remove_strays(), 50);
    }
}

static void kill_part_way(void) {
    write_text("picture", "earlier");
#ifdef _WIN32
    assert_int_equal(_spawnl(_P_WAIT, _pgmptr, "child", allows_unnamed ? "unnamed" : "named", NULL), KILLED);
#else
    const pid_t child = fork();
    if (child == 0) {
        _exit((int)save(IS_KILLED, NULL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
#endif
    assert_holds("earlier");
}

TEST(a_kill_keeps_the_earlier_file) {
    allows_unnamed = false;
    kill_part_way();
    assert_int_equal(remove_strays(), 1);
}

TEST(a_kill_leaves_nothing_of_an_unnamed_file) {
#ifdef O_TMPFILE
    const int probe = open(".", O_WRONLY | O_TMPFILE, 0600);
    if (probe < 0 || close(probe) != 0) {
        skip();
    }
#endif
    allows_unnamed = true;
    kill_part_way();
    assert_int_equal(remove_strays(), 0);
}

int main(int argc, char **argv) {
    if (argc > 1) { // as a child, where there is no fork
        allows_unnamed = strcmp(argv[1], "unnamed") == 0;
        return fr_context_create(NULL, &the.context, NULL) != FR_OK || save(IS_KILLED, NULL) != FR_OK;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_replaced_whole_or_kept),
        cmocka_unit_test(a_temporary_name_that_is_taken_is_passed_over),
        cmocka_unit_test(a_kill_keeps_the_earlier_file),
        cmocka_unit_test(a_kill_leaves_nothing_of_an_unnamed_file),
    };
    return cmocka_run_group_tests(tests, fixture_start, fixture_stop);
}
