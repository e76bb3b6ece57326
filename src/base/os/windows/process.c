// What the process may use, its clock, and the libraries that it opens.
#include "base/os.h"
#include "base/os/windows/win32.h"

#include <stdio.h>

const char fr_os_vulkan_loader[] = "vulkan-1.dll";

// A container is a job.
uint64_t fr_os_memory_bytes(void) {
    MEMORYSTATUSEX machine = {.dwLength = sizeof machine};
    uint64_t bytes = GlobalMemoryStatusEx(&machine) ? machine.ullTotalPhys : UINT64_MAX;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job;
    if (QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL)) {
        const DWORD limits = job.BasicLimitInformation.LimitFlags;
        bytes = limits & JOB_OBJECT_LIMIT_JOB_MEMORY ? min(bytes, job.JobMemoryLimit) : bytes;
        bytes = limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY ? min(bytes, job.ProcessMemoryLimit) : bytes;
    }
    return bytes;
}

// The mask is empty once the process has threads in several groups of 64 processors.
uint32_t fr_os_cpu_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (uint32_t)__builtin_popcountll(allowed) : max(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

double fr_os_seconds(void) {
    return fr_win32_seconds();
}

int64_t fr_os_process_id(void) {
    return GetCurrentProcessId();
}

// In the folder of the program or the library that this code is in.
static HMODULE open_beside(const wchar_t *name) {
    static const wchar_t within = 0;
    const DWORD by_address = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE own = NULL;
    wchar_t path[FR_PATH_BYTES + MAX_PATH] = L"";
    if (!GetModuleHandleExW(by_address, &within, &own) || GetModuleFileNameW(own, path, FR_PATH_BYTES) == 0) {
        return NULL;
    }
    wchar_t *slash = wcsrchr(path, L'\\');
    wcscpy(slash ? slash + 1 : path, name);
    return LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

// Never from the current folder or the PATH, as LoadLibrary would: a download could bring a DLL beside its model.
void *fr_os_library_open(const char *name, const char **cause) {
    static _Thread_local char message[MAX_PATH];
    wchar_t wide[MAX_PATH] = L"";
    (void)MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, MAX_PATH - 1);
    HMODULE library = open_beside(wide);
    library = library ? library : LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    *cause = NULL;
    if (!library) {
        const DWORD code = GetLastError();
        (void)snprintf(message, sizeof message,
                       code == ERROR_MOD_NOT_FOUND ? "%s is missing (error %lu)" : "%s cannot be loaded (error %lu)",
                       name, code);
        *cause = message;
    }
    return library;
}

fr_os_function *fr_os_library_function(void *library, const char *name) {
    return (fr_os_function *)GetProcAddress(library, name);
}

void fr_os_library_close(void *library) {
    if (library) {
        (void)FreeLibrary(library);
    }
}
