// Windows' own forms of paths, errors and time. The programs' port uses these too.
#ifndef FRUSTA_BASE_OS_WINDOWS_WIN32_H
#define FRUSTA_BASE_OS_WINDOWS_WIN32_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <wchar.h>
#include <windows.h>

#define FR_WIN32_PATH_CHARACTERS 4096
#define FR_WIN32_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static inline double fr_win32_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;
    (void)QueryPerformanceCounter(&ticks);
    (void)QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

static inline int fr_win32_errno_of(DWORD code) {
    static const struct {
        DWORD code;
        int number;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_BAD_PATHNAME, EINVAL},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_FILE_TOO_LARGE, EFBIG},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
    };
    for (size_t i = 0; i < sizeof causes / sizeof causes[0]; i++) {
        if (causes[i].code == code) {
            return causes[i].number;
        }
    }
    return EIO;
}

static inline bool fr_win32_fail(void) {
    errno = fr_win32_errno_of(GetLastError());
    return false;
}

// Absolute, and after \\?\, without which it may have only 260 characters. A device's is after \\.\ instead.
typedef struct fr_win32_path {
    wchar_t text[FR_WIN32_PATH_CHARACTERS];
} fr_win32_path;

static inline bool fr_win32_path_from(const char *utf8, fr_win32_path *path) {
    wchar_t given[FR_WIN32_PATH_CHARACTERS];
    if (*utf8 == '\0') {
        errno = ENOENT;
        return false;
    }
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, given, FR_WIN32_PATH_CHARACTERS)) {
        return fr_win32_fail();
    }
    const wchar_t *share_prefix = L"\\\\?\\UNC";
    wchar_t *full = path->text + wcslen(share_prefix);
    const DWORD room = (DWORD)(FR_WIN32_PATH_CHARACTERS - wcslen(share_prefix));
    const DWORD length = GetFullPathNameW(given, room, full, NULL);
    if (length == 0 || length >= room) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
        return fr_win32_fail();
    }
    const bool has_prefix = wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0;
    const bool is_share = !has_prefix && *full == L'\\';
    const wchar_t *prefix = has_prefix ? L"" : is_share ? share_prefix : L"\\\\?\\";
    wmemcpy(path->text, prefix, wcslen(prefix));
    wmemmove(path->text + wcslen(prefix), full + is_share, length + 1 - is_share);
    return true;
}

// NUL, CON, COM1 and their like, in any folder, and named pipes. Even a look at one may use it up.
static inline bool fr_win32_is_device(const fr_win32_path *path) {
    return wcsncmp(path->text, L"\\\\.\\", 4) == 0 && wcsstr(path->text, L":\\") != path->text + 5;
}

// Of a file or a folder, only to ask about it.
static inline HANDLE fr_win32_look_at(const fr_win32_path *path) {
    return CreateFileW(path->text, FILE_READ_ATTRIBUTES, FR_WIN32_SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

// A symbolic link or a junction. Other reparse points, such as OneDrive's, are files in their own right.
static inline bool fr_win32_is_link(const char *utf8) {
    fr_win32_path path;
    const bool is_named = fr_win32_path_from(utf8, &path) && !fr_win32_is_device(&path);
    const DWORD attributes = is_named ? GetFileAttributesW(path.text) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return false;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path.text, &entry);
    return search != INVALID_HANDLE_VALUE && FindClose(search) && IsReparseTagNameSurrogate(entry.dwReserved0);
}

static inline uint64_t fr_win32_join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

#endif
