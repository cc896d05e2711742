/* One element as text. */
#include "cli/spell.h"

struct element_text spell_element(enum dtype dtype, const void *element)
{
    struct element_text result;
    enum dtype part = dtype_real(dtype);
    char *end = numeral_write(result.text, part, element);
    if (part != dtype) {
        char im[NUMERAL_ROOM + 1];
        *numeral_write(im, part, (const char *)element + dtype_size(part)) = '\0';
        end = stpcpy(stpcpy(stpcpy(end, im[0] == '-' ? "" : "+"), im), "j");
    }
    *end = '\0';
    return result;
}
