// A descriptor is a handle, of which only 32 bits count. The C library's own descriptors would turn \n into \r\n.
#include "base/os.h"
#include "base/os/windows/win32.h"
#include "base/path.h"

#include <aclapi.h>
#include <stdio.h>
#include <string.h>

#define SLASHES "/\\"
#define MOST_BYTES_A_CALL ((size_t)1 << 30)
#define SPIN_SECONDS 0.002

// ---- Paths ----------------------------------------------------------------------------------------------------------

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool is_on_share(const char *path) {
    return is_slash(path[0]) && is_slash(path[1]);
}

size_t fr_os_root_length(const char *path) {
    if (is_on_share(path)) {
        const char *at = path + 2;
        for (int names = 0; names < 2; names++) {
            at += strcspn(at, SLASHES);
            at += *at != '\0';
        }
        return (size_t)(at - path);
    }
    const size_t drive = path[0] && path[1] == ':' ? 2 : 0;
    return drive + is_slash(path[drive]);
}

// \\?\ and \\.\ count as hosts too, since they lead to any.
bool fr_os_needs_other_host(const char *path, const char *trusted) {
    if (!is_on_share(path)) {
        return false;
    }
    const size_t length = strcspn(path + 2, SLASHES);
    return !is_on_share(trusted) || strcspn(trusted + 2, SLASHES) != length ||
           _strnicmp(path + 2, trusted + 2, length) != 0;
}

static fr_os_kind kind_at(const fr_win32_path *path) {
    if (fr_win32_is_device(path)) {
        return FR_OS_SPECIAL;
    }
    HANDLE file = fr_win32_look_at(path);
    if (file == INVALID_HANDLE_VALUE) {
        return fr_win32_fail(), FR_OS_NOTHING;
    }
    BY_HANDLE_FILE_INFORMATION about;
    const bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about);
    (void)CloseHandle(file);
    return !is_on_disk                                         ? FR_OS_SPECIAL
           : about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FR_OS_FOLDER
                                                               : FR_OS_REGULAR;
}

fr_os_kind fr_os_kind_at(const char *path) {
    fr_win32_path wide;
    return fr_win32_path_from(path, &wide) ? kind_at(&wide) : FR_OS_NOTHING;
}

bool fr_os_is_link(const char *path) {
    return fr_win32_is_link(path);
}

// As C:/folder/file or //server/share/file, in the case that the names are stored in.
static bool find_path_of(HANDLE file, char path[FR_PATH_BYTES]) {
    wchar_t wide[FR_PATH_BYTES];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, FR_PATH_BYTES, FILE_NAME_NORMALIZED);
    if (length == 0 || length >= FR_PATH_BYTES) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
        return fr_win32_fail();
    }
    wchar_t *start = wide + wcslen(L"\\\\?\\");
    if (wcsncmp(start, L"UNC\\", 4) == 0) {
        start += 2;
        *start = L'\\';
    }
    for (wchar_t *slash = start; (slash = wcschr(slash, L'\\'));) {
        *slash = L'/';
    }
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, start, -1, path, FR_PATH_BYTES, NULL, NULL) ||
           fr_win32_fail();
}

bool fr_os_resolve(const char *path, char resolved[FR_PATH_BYTES]) {
    fr_win32_path wide;
    if (!fr_win32_path_from(path, &wide)) {
        return false;
    }
    if (fr_win32_is_device(&wide)) {
        errno = ENOENT;
        return false;
    }
    HANDLE file = fr_win32_look_at(&wide);
    if (file == INVALID_HANDLE_VALUE) {
        return fr_win32_fail();
    }
    const bool is_found = find_path_of(file, resolved);
    (void)CloseHandle(file);
    return is_found;
}

void fr_os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user) {
    char name[FR_PATH_BYTES + sizeof "/*"];
    (void)snprintf(name, sizeof name, "%s/*", path);
    fr_win32_path pattern;
    WIN32_FIND_DATAW entry;
    HANDLE search = fr_win32_path_from(name, &pattern) ? FindFirstFileW(pattern.text, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, entry.cFileName, -1, name, sizeof name, NULL, NULL)) {
            visit(user, name);
        }
    } while (FindNextFileW(search, &entry));
    (void)FindClose(search);
}

bool fr_os_holds_descriptors(const char *folder) {
    (void)folder;
    return false;
}

// ---- Descriptors ----------------------------------------------------------------------------------------------------

static HANDLE handle_of(int descriptor) {
    return descriptor == FR_OS_STANDARD_INPUT    ? GetStdHandle(STD_INPUT_HANDLE)
           : descriptor == FR_OS_STANDARD_OUTPUT ? GetStdHandle(STD_OUTPUT_HANDLE)
                                                 : IntToPtr(descriptor); // NOLINT(performance-no-int-to-ptr)
}

static int open_file(const char *path, DWORD access, SECURITY_ATTRIBUTES *security, DWORD disposition) {
    fr_win32_path wide;
    if (!fr_win32_path_from(path, &wide)) {
        return -1;
    }
    // Without the last flags, whatever serves a named pipe could act as this user.
    HANDLE file = CreateFileW(wide.text, access, FR_WIN32_SHARE_ALL, security, disposition,
                              FILE_ATTRIBUTE_NORMAL | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        (void)fr_win32_fail();
        const int cause = errno;
        errno = cause == EACCES && kind_at(&wide) == FR_OS_FOLDER ? EISDIR : cause;
        return -1;
    }
    return PtrToInt(file);
}

bool fr_os_close(int descriptor) {
    return CloseHandle(handle_of(descriptor)) || fr_win32_fail();
}

// ---- Reading --------------------------------------------------------------------------------------------------------

int fr_os_open(const char *path) {
    return open_file(path, GENERIC_READ, NULL, OPEN_EXISTING);
}

// The open file is asked for its own path, which is another if a link was on the way.
int fr_os_open_below(const char *folder, char *below) { // NOLINT(readability-non-const-parameter): as in os.h
    char wanted[2 * FR_PATH_BYTES];
    (void)snprintf(wanted, sizeof wanted, "%s%s%s", folder, is_slash(folder[strlen(folder) - 1]) ? "" : "/", below);
    const int descriptor = fr_os_open(wanted);
    char found[FR_PATH_BYTES];
    if (descriptor >= 0 && !(find_path_of(handle_of(descriptor), found) && strcmp(found, wanted) == 0)) {
        (void)fr_os_close(descriptor);
        errno = EACCES;
        return -1;
    }
    return descriptor;
}

bool fr_os_version_of(int descriptor, fr_os_version *version) {
    *version = (fr_os_version){0};
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) {
        return true;
    }
    if (!GetFileInformationByHandle(handle_of(descriptor), &about)) {
        return fr_win32_fail();
    }
    *version =
        (fr_os_version){true, fr_win32_join(about.nFileSizeHigh, about.nFileSizeLow),
                        100 * fr_win32_join(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime)};
    return true;
}

// An anonymous pipe cannot be waited on. It holds only 4 KiB and a sleep lasts up to 16 ms, so sleeping comes second.
bool fr_os_wait_to_read(int descriptor, double seconds) {
    const double start = fr_win32_seconds();
    for (DWORD ready = 0; PeekNamedPipe(handle_of(descriptor), NULL, 0, NULL, &ready, NULL) && ready == 0;) {
        const double waited = fr_win32_seconds() - start;
        if (waited >= seconds) {
            return false;
        }
        Sleep(waited > SPIN_SECONDS);
    }
    return true;
}

static ptrdiff_t read_file(int descriptor, void *bytes, size_t capacity, OVERLAPPED *place) {
    DWORD got = 0;
    const bool is_read = ReadFile(handle_of(descriptor), bytes, (DWORD)min(capacity, MOST_BYTES_A_CALL), &got, place) ||
                         GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE || fr_win32_fail();
    return is_read ? (ptrdiff_t)got : -1;
}

ptrdiff_t fr_os_read(int descriptor, void *bytes, size_t capacity) {
    return read_file(descriptor, bytes, capacity, NULL);
}

ptrdiff_t fr_os_read_at(int descriptor, size_t offset, void *bytes, size_t capacity) {
    return read_file(descriptor, bytes, capacity,
                     &(OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)});
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// A link that leads nowhere is replaced, since only an open file tells where it is.
bool fr_os_find_target(const char *path, fr_os_target *target) {
    if (snprintf(target->path, FR_PATH_BYTES, "%s", path) >= FR_PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    target->kind = fr_os_kind_at(path);
    if (target->kind != FR_OS_REGULAR) {
        return target->kind != FR_OS_NOTHING || errno == ENOENT;
    }
    // A rename asks only for the folder's permission, but the earlier file's own should count.
    const int descriptor = open_file(path, FILE_WRITE_DATA, NULL, OPEN_EXISTING);
    return descriptor >= 0 && fr_os_close(descriptor) && (!fr_os_is_link(path) || fr_os_resolve(path, target->path));
}

int fr_os_open_in_place(const fr_os_target *target, double seconds) {
    (void)seconds; // a named pipe exists only while it has a reader
    return open_file(target->path, GENERIC_WRITE, NULL, OPEN_EXISTING);
}

int fr_os_create(const char *path, const fr_os_target *target) {
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    fr_win32_path earlier;
    if (target->kind == FR_OS_REGULAR && fr_win32_path_from(target->path, &earlier)) {
        (void)GetNamedSecurityInfoW(earlier.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL, NULL,
                                    &security.lpSecurityDescriptor);
    }
    const int descriptor = open_file(path, GENERIC_WRITE | DELETE, &security, CREATE_NEW);
    (void)LocalFree(security.lpSecurityDescriptor);
    return descriptor;
}

static bool delete_on_close(int descriptor, bool deletes) {
    return SetFileInformationByHandle(handle_of(descriptor), FileDispositionInfo, &(FILE_DISPOSITION_INFO){deletes},
                                      sizeof(FILE_DISPOSITION_INFO)) ||
           fr_win32_fail();
}

// It has a name after all, but the system deletes it when its handle is closed, however the process ends.
int fr_os_create_unnamed(const fr_os_target *target) {
    char path[FR_PATH_BYTES + 64];
    (void)snprintf(path, sizeof path, "%.*s.frusta-%lu-%.7f.tmp", fr_folder_length(target->path), target->path,
                   GetCurrentThreadId(), fr_win32_seconds());
    const int descriptor = fr_os_create(path, target);
    if (descriptor >= 0 && !delete_on_close(descriptor, true)) {
        (void)fr_os_close(descriptor);
        fr_os_remove(path);
        return -1;
    }
    return descriptor;
}

bool fr_os_name(int descriptor, const char *path) {
    fr_win32_path wide;
    if (!fr_win32_path_from(path, &wide) || !delete_on_close(descriptor, false)) {
        return false;
    }
    union {
        FILE_RENAME_INFO info;
        char room[sizeof(FILE_RENAME_INFO) + sizeof wide];
    } rename = {.room = ""};
    rename.info.FileNameLength = (DWORD)(wcslen(wide.text) * sizeof(wchar_t));
    memcpy(rename.room + offsetof(FILE_RENAME_INFO, FileName), wide.text, rename.info.FileNameLength);
    if (SetFileInformationByHandle(handle_of(descriptor), FileRenameInfo, &rename, sizeof rename)) {
        return true;
    }
    const DWORD cause = GetLastError();
    (void)delete_on_close(descriptor, true);
    SetLastError(cause);
    return fr_win32_fail();
}

// A full pipe is waited for without end: nothing tells how much room one has.
ptrdiff_t fr_os_write(int descriptor, const void *bytes, size_t size, double seconds) {
    (void)seconds;
    DWORD written = 0;
    const bool is_written =
        WriteFile(handle_of(descriptor), bytes, (DWORD)min(size, MOST_BYTES_A_CALL), &written, NULL) || fr_win32_fail();
    return is_written ? (ptrdiff_t)written : -1;
}

bool fr_os_rewind(int descriptor) {
    if (GetFileType(handle_of(descriptor)) == FILE_TYPE_PIPE) { // on which a seek reports success
        errno = ESPIPE;
        return false;
    }
    return SetFilePointerEx(handle_of(descriptor), (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN) || fr_win32_fail();
}

bool fr_os_replace(const char *path, const char *replacement) {
    fr_win32_path to;
    fr_win32_path from;
    return fr_win32_path_from(path, &to) && fr_win32_path_from(replacement, &from) &&
           (MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING) || fr_win32_fail());
}

void fr_os_remove(const char *path) {
    fr_win32_path wide;
    if (fr_win32_path_from(path, &wide)) {
        (void)DeleteFileW(wide.text);
    }
}
