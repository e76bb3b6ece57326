#include "../os.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

// ---- The process ----------------------------------------------------------------------------------------------------

// A file would otherwise take a closed stream's number, and with it what is printed. Using the stand-in fails too.
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void cli_os_start(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter): as in os.h
    (void)argc, (void)argv;
    fill_closed_streams();
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

double cli_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cli_os_keep_freed_memory(int bytes) {
    (void)bytes;
#ifdef M_TRIM_THRESHOLD
    (void)mallopt(M_TRIM_THRESHOLD, bytes);
    (void)mallopt(M_MMAP_THRESHOLD, bytes / 2); // a larger block is mapped by itself, and so is never kept
#endif
}

bool cli_os_path_beside(const char *program, char path[CLI_PATH_BYTES]) {
    char own[PATH_MAX];
    return realpath("/proc/self/exe", own) &&
           snprintf(path, CLI_PATH_BYTES, "%.*s/%s", (int)(strrchr(own, '/') - own), own, program) < CLI_PATH_BYTES;
}

void cli_os_become(const char *path, char **words) {
    words[0] = (char *)path;
    (void)execv(path, words);
}

void cli_os_catch_interrupts(void (*handler)(int number)) {
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction earlier;
        if (sigaction(numbers[i], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL) { // nohup must still work
            (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
        }
    }
}

void cli_os_end_by(int number) {
    (void)signal(number, SIG_DFL);
    sigset_t unblocked;
    (void)sigemptyset(&unblocked);
    (void)sigaddset(&unblocked, number);
    (void)pthread_sigmask(SIG_UNBLOCK, &unblocked, NULL); // the library's threads block it
    (void)raise(number);
}

static pthread_mutex_t locks[] = {
    [CLI_CONSOLE_LOCK] = PTHREAD_MUTEX_INITIALIZER, [CLI_GUARD_LOCK] = PTHREAD_MUTEX_INITIALIZER};

void cli_os_lock(cli_lock lock) {
    (void)pthread_mutex_lock(&locks[lock]);
}

void cli_os_unlock(cli_lock lock) {
    (void)pthread_mutex_unlock(&locks[lock]);
}

// ---- Files ----------------------------------------------------------------------------------------------------------

#define TAG_ATTRIBUTE "user.frusta.stamp"

bool cli_os_is_absolute(const char *path) {
    return *path == '/';
}

bool cli_os_is_null_device(const char *path) {
    return strcmp(path, "/dev/null") == 0;
}

bool cli_os_is_standard_output(const char *path) {
    return strcmp(path, "/dev/stdout") == 0;
}

void cli_os_fold_path(char path[CLI_PATH_BYTES]) { // NOLINT(readability-non-const-parameter): as in os.h
    (void)path;
}

FILE *cli_os_open(const char *path, bool for_writing) {
    return fopen(path, for_writing ? "we" : "re");
}

static uint64_t nanoseconds_in(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static cli_file_facts facts_of(const struct stat *about) {
    return (cli_file_facts){
        .kind = S_ISREG(about->st_mode)    ? CLI_REGULAR_FILE
                : S_ISDIR(about->st_mode)  ? CLI_FOLDER
                : S_ISFIFO(about->st_mode) ? CLI_PIPE
                                           : CLI_DEVICE,
        .size = (uint64_t)about->st_size,
        .volume = about->st_dev,
        .number = about->st_ino,
        .written_nanoseconds = nanoseconds_in(about->st_mtim),
        .changed_nanoseconds = nanoseconds_in(about->st_ctim),
    };
}

cli_file_facts cli_os_look_at(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? facts_of(&about) : (cli_file_facts){0};
}

cli_file_facts cli_os_look_at_open(FILE *file) {
    struct stat about;
    return fstat(fileno(file), &about) == 0 ? facts_of(&about) : (cli_file_facts){0};
}

bool cli_os_is_link(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0 && S_ISLNK(about.st_mode);
}

bool cli_os_is_terminal(FILE *file) {
    return isatty(fileno(file));
}

bool cli_os_flush(FILE *file) {
    return fflush(file) == 0 && !ferror(file);
}

uint64_t cli_os_tag_of(const char *path) {
    uint64_t tag = 0;
    return getxattr(path, TAG_ATTRIBUTE, &tag, sizeof tag) == sizeof tag ? tag : 0;
}

void cli_os_set_tag(const char *path, uint64_t tag) {
    (void)setxattr(path, TAG_ATTRIBUTE, &tag, sizeof tag, 0);
}

void cli_os_append(const char *path, const char *text) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, DEFFILEMODE);
    struct stat about;
    if (descriptor >= 0 && fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode)) {
        (void)!write(descriptor, text, strlen(text));
    }
    (void)close(descriptor);
}

void cli_os_make_folder(const char *path) {
    (void)mkdir(path, ACCESSPERMS);
}

void cli_os_cut(FILE *file, uint64_t size) {
    (void)!ftruncate(fileno(file), (off_t)size);
}
