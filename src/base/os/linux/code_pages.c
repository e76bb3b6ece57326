#include "base/os.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>

fr_os_code_page *fr_os_code_page_open(uint32_t number) {
    char name[16];
    (void)snprintf(name, sizeof name, "CP%u", number);
    iconv_t converter = iconv_open("UTF-8", name);
    return (intptr_t)converter == -1 ? NULL : converter;
}

bool fr_os_code_page_decode(fr_os_code_page *page, const char *name, char decoded[FR_PATH_BYTES]) {
    char *from = (char *)name;
    size_t left = strlen(name);
    size_t room = FR_PATH_BYTES - 1;
    const bool is_decoded = iconv(page, &from, &left, &decoded, &room) == 0;
    *decoded = '\0';
    return is_decoded;
}

void fr_os_code_page_close(fr_os_code_page *page) {
    (void)iconv_close(page);
}
