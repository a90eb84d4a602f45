#include "tools/util/text.h"

#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* The marks that reverse the direction of writing count as printable. */
static bool is_harmless(wchar_t character)
{
    return iswprint((wint_t)character) && !(character >= 0x202a && character <= 0x202e) &&
           !(character >= 0x2066 && character <= 0x2069);
}

/* A system without this locale shows only ASCII. */
static locale_t unicode(void)
{
    static locale_t locale;

    if (!locale && !(locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)))
        locale = LC_GLOBAL_LOCALE;
    return locale;
}

void text_copy_safely(char *copy, size_t room, const char *text)
{
    size_t length = strnlen(text, room - 1);
    locale_t usual = uselocale(unicode());

    memcpy(copy, text, length);
    memset(copy + length, 0, room - length);
    for (size_t at = 0, bytes; at < length; at += bytes) {
        wchar_t character;

        bytes = mbrtowc(&character, copy + at, length - at, &(mbstate_t){0});
        if (bytes > length - at || !is_harmless(character)) {
            copy[at] = '?';
            bytes = 1;
        }
    }
    uselocale(usual);
}
