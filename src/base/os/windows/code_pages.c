#include "base/os.h"

#include <windows.h>

// Nothing needs opening, so the pointer is the number itself.
fr_os_code_page *fr_os_code_page_open(uint32_t number) {
    return IsValidCodePage(number) ? UIntToPtr(number) : NULL; // NOLINT(performance-no-int-to-ptr)
}

bool fr_os_code_page_decode(fr_os_code_page *page, const char *name, char decoded[FR_PATH_BYTES]) {
    wchar_t wide[FR_PATH_BYTES];
    return MultiByteToWideChar(PtrToUint(page), MB_ERR_INVALID_CHARS, name, -1, wide, FR_PATH_BYTES) &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, decoded, FR_PATH_BYTES, NULL, NULL);
}

void fr_os_code_page_close(fr_os_code_page *page) {
    (void)page;
}
