#include "../digest.h"
#include "../os.h"
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

// ---- The process ----------------------------------------------------------------------------------------------------

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's, which has no header
__declspec(dllimport) int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expands, int *start);

static UINT earlier_code_page;

static void restore_console(void) {
    (void)fflush(NULL);
    (void)SetConsoleOutputCP(earlier_code_page);
}

static void prepare_console(void) {
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && SetConsoleOutputCP(CP_UTF8)) {
        (void)atexit(restore_console);
    }
    DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) { // for the progress line
        (void)SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

static void *allocate_or_end(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        (void)fputs("frusta: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

// main's own arguments have lost what the user's code page lacks. Windows' shells leave * and ? to the program.
void cli_os_start(int *argc, char ***argv) {
    for (int stream = 0; stream <= 2; stream++) {
        (void)_setmode(stream, _O_BINARY);
    }
    (void)setvbuf(stderr, NULL, _IOFBF, 4 * CLI_PATH_BYTES); // or each byte is a write, which parts a character's
    prepare_console();
    wchar_t **words = NULL;
    wchar_t **environment = NULL;
    (void)__wgetmainargs(argc, &words, &environment, true, &(int){0});
    *argv = allocate_or_end((*argc + (size_t)1) * sizeof **argv);
    for (int i = 0; i < *argc; i++) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, words[i], -1, NULL, 0, NULL, NULL);
        (*argv)[i] = allocate_or_end(size);
        (void)WideCharToMultiByte(CP_UTF8, 0, words[i], -1, (*argv)[i], size, NULL, NULL);
    }
}

double cli_seconds(void) {
    return fr_win32_seconds();
}

void cli_os_keep_freed_memory(int bytes) {
    (void)bytes; // the heap has no such setting
}

bool cli_os_path_beside(const char *program, char path[CLI_PATH_BYTES]) {
    wchar_t wide[CLI_PATH_BYTES] = L"";
    char own[CLI_PATH_BYTES];
    const bool is_known = GetModuleFileNameW(NULL, wide, CLI_PATH_BYTES - 1) &&
                          WideCharToMultiByte(CP_UTF8, 0, wide, -1, own, sizeof own, NULL, NULL);
    const char *slash = is_known ? strrchr(own, '\\') : NULL;
    return slash && snprintf(path, CLI_PATH_BYTES, "%.*s\\%s.exe", (int)(slash - own), own, program) < CLI_PATH_BYTES;
}

// The words are passed on as they were typed, so nothing needs quoting again.
void cli_os_become(const char *path, char **words) {
    (void)words;
    wchar_t *rest = GetCommandLineW();
    for (bool is_quoted = false; *rest && (is_quoted || !wcschr(L" \t", *rest)); rest++) {
        is_quoted ^= *rest == L'"';
    }
    fr_win32_path program;
    PROCESS_INFORMATION child;
    if (!fr_win32_path_from(path, &program)) {
        return;
    }
    if (!CreateProcessW(program.text, rest + wcsspn(rest, L" \t"), NULL, NULL, TRUE, 0, NULL, NULL,
                        &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child)) {
        (void)fr_win32_fail();
        return;
    }
    DWORD status = EXIT_FAILURE;
    (void)WaitForSingleObject(child.hProcess, INFINITE);
    (void)GetExitCodeProcess(child.hProcess, &status);
    exit((int)status);
}

static void (*_Atomic interrupt_handler)(int number);

// On a thread of its own. When the console is closed, the process ends as soon as this returns.
static BOOL WINAPI on_console_event(DWORD event) {
    interrupt_handler((int)event + 1);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

void cli_os_catch_interrupts(void (*handler)(int number)) {
    interrupt_handler = handler;
    (void)SetConsoleCtrlHandler(on_console_event, TRUE);
}

void cli_os_end_by(int number) {
    (void)number;
    (void)SetConsoleOutputCP(earlier_code_page);
    (void)TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
}

static SRWLOCK locks[] = {[CLI_CONSOLE_LOCK] = SRWLOCK_INIT, [CLI_GUARD_LOCK] = SRWLOCK_INIT};

void cli_os_lock(cli_lock lock) {
    AcquireSRWLockExclusive(&locks[lock]);
}

void cli_os_unlock(cli_lock lock) {
    ReleaseSRWLockExclusive(&locks[lock]);
}

// ---- Files ----------------------------------------------------------------------------------------------------------

bool cli_os_is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

bool cli_os_is_null_device(const char *path) {
    return _stricmp(path, "NUL") == 0;
}

bool cli_os_is_standard_output(const char *path) {
    (void)path;
    return false;
}

// Case does not count, either slash serves, and dots and blanks at the end of a name are dropped.
void cli_os_fold_path(char path[CLI_PATH_BYTES]) {
    wchar_t wide[CLI_PATH_BYTES];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, CLI_PATH_BYTES)) {
        return;
    }
    size_t length = wcslen(wide);
    while (length > 0 && wcschr(L". ", wide[length - 1])) {
        wide[--length] = L'\0';
    }
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'\\'));) {
        *slash = L'/';
    }
    (void)LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, -1, wide, CLI_PATH_BYTES);
    (void)WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, CLI_PATH_BYTES - 1, NULL, NULL);
}

FILE *cli_os_open(const char *path, bool for_writing) {
    fr_win32_path wide;
    return fr_win32_path_from(path, &wide) ? _wfopen(wide.text, for_writing ? L"wbN" : L"rbN") : NULL;
}

static cli_file_facts facts_of(HANDLE file) {
    const DWORD type = GetFileType(file);
    BY_HANDLE_FILE_INFORMATION about;
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &about)) {
        return (cli_file_facts){type == FILE_TYPE_PIPE ? CLI_PIPE : type == FILE_TYPE_CHAR ? CLI_DEVICE : CLI_NO_FILE};
    }
    FILE_BASIC_INFO times = {0};
    (void)GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    return (cli_file_facts){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? CLI_FOLDER : CLI_REGULAR_FILE,
        .size = fr_win32_join(about.nFileSizeHigh, about.nFileSizeLow),
        .volume = about.dwVolumeSerialNumber,
        .number = fr_win32_join(about.nFileIndexHigh, about.nFileIndexLow),
        .written_nanoseconds = 100 * (uint64_t)times.LastWriteTime.QuadPart,
        .changed_nanoseconds = 100 * (uint64_t)times.ChangeTime.QuadPart,
    };
}

cli_file_facts cli_os_look_at(const char *path) {
    fr_win32_path wide;
    if (!fr_win32_path_from(path, &wide)) {
        return (cli_file_facts){0};
    }
    if (fr_win32_is_device(&wide)) { // whose name is all that tells it from another
        cli_file_facts device = {CLI_DEVICE, .number = CLI_EMPTY_DIGEST};
        for (const wchar_t *c = wide.text; *c; c++) {
            device.number = cli_digest_number(device.number, towupper(*c));
        }
        return device;
    }
    HANDLE file = fr_win32_look_at(&wide);
    if (file == INVALID_HANDLE_VALUE) {
        return (cli_file_facts){0};
    }
    const cli_file_facts facts = facts_of(file);
    (void)CloseHandle(file);
    return facts;
}

static HANDLE handle_of(FILE *file) {
    return (HANDLE)_get_osfhandle(_fileno(file)); // NOLINT(performance-no-int-to-ptr): as documented
}

cli_file_facts cli_os_look_at_open(FILE *file) {
    return facts_of(handle_of(file));
}

bool cli_os_is_link(const char *path) {
    return fr_win32_is_link(path);
}

// Not _isatty, which is true of NUL too.
bool cli_os_is_terminal(FILE *file) {
    return GetConsoleMode(handle_of(file), &(DWORD){0});
}

bool cli_os_flush(FILE *file) {
    if (fflush(file) == 0 && !ferror(file)) {
        return true;
    }
    errno = errno == EINVAL ? EPIPE : errno; // which the C library has no translation for
    return false;
}

// A tag would have to be an alternate stream, and writing one moves the date that the tag vouches for.
uint64_t cli_os_tag_of(const char *path) {
    (void)path;
    return 0;
}

void cli_os_set_tag(const char *path, uint64_t tag) {
    (void)path, (void)tag;
}

void cli_os_append(const char *path, const char *text) {
    fr_win32_path wide;
    if (!fr_win32_path_from(path, &wide) || fr_win32_is_link(path)) {
        return;
    }
    HANDLE file = CreateFileW(wide.text, FILE_APPEND_DATA, FR_WIN32_SHARE_ALL, NULL, OPEN_ALWAYS, 0, NULL);
    if (file != INVALID_HANDLE_VALUE) {
        if (GetFileType(file) == FILE_TYPE_DISK) {
            (void)WriteFile(file, text, (DWORD)strlen(text), &(DWORD){0}, NULL);
        }
        (void)CloseHandle(file);
    }
}

void cli_os_make_folder(const char *path) {
    fr_win32_path wide;
    if (fr_win32_path_from(path, &wide)) {
        (void)CreateDirectoryW(wide.text, NULL);
    }
}

void cli_os_cut(FILE *file, uint64_t size) {
    (void)SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo,
                                     &(FILE_END_OF_FILE_INFO){{.QuadPart = (LONGLONG)size}},
                                     sizeof(FILE_END_OF_FILE_INFO));
}
