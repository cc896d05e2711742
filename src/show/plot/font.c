/* The glyphs, drawn side by side in strips. */
#include "show/plot/font.h"

#include <string.h>

#include "base/sizes.h"

/* clang-format off */
static const struct {
    const char *characters, *rows[FONT_HEIGHT];
} strips[] = {
    {"0123456789+-.,", {
     " ###    #    ###   ###     #  #####   ##  #####  ###   ###                          ",
     "#   #  ##   #   # #   #   ##  #      #        # #   # #   #   #                     ",
     "#   #   #       #     #  # #  ####  #        #  #   # #   #   #                     ",
     "#   #   #      #    ##  #  #      # ####     #   ###   #### #####  ####             ",
     "#   #   #     #       # #####     # #   #   #   #   #     #   #                     ",
     "#   #   #    #    #   #    #  #   # #   #   #   #   #    #    #          ##    ##   ",
     " ###   ###  #####  ###     #   ###   ###    #    ###   ##                ##    ##   ",
     "                                                                                #   ",
     "                                                                               #    "}},
    {"abcdefghijklmno", {
     "      #               #         ##        #       #      #  #      ##                     ",
     "      #               #        #  #       #                 #       #                     ",
     " ###  ####   ###   ####  ###   #     #### ####   ##     ##  #  #    #   ## #  ####   ###  ",
     "    # #   # #   # #   # #   # ####  #   # #   #   #      #  # #     #   # # # #   # #   # ",
     " #### #   # #     #   # #####  #    #   # #   #   #      #  ##      #   # # # #   # #   # ",
     "#   # #   # #   # #   # #      #    #   # #   #   #      #  # #     #   # # # #   # #   # ",
     " #### ####   ###   ####  ###   #     #### #   #  ###     #  #  #   ###  # # # #   #  ###  ",
     "                                        #             #  #                                ",
     "                                     ###               ##                                 "}},
    {"pqrstuvwxyzN():", {
     "                         #                                        #   #    #   #          ",
     "                         #                                        ##  #   #     #         ",
     "####   #### # ##   #### ####  #   # #   # #   # #   # #   # ##### ##  #  #       #   ##   ",
     "#   # #   # ##  # #      #    #   # #   # #   #  # #  #   #    #  # # #  #       #   ##   ",
     "#   # #   # #      ###   #    #   # #   # # # #   #   #   #   #   #  ##  #       #        ",
     "#   # #   # #         #  #  # #  ##  # #  # # #  # #  #   #  #    #  ##  #       #   ##   ",
     "####   #### #     ####    ##   ## #   #    # #  #   #  #### ##### #   #   #     #    ##   ",
     "#         #                                               #                #   #          ",
     "#         #                                            ###                                "}},
};
/* clang-format on */

bool font_has_dot(char character, int x, int y)
{
    for (size_t i = 0; i < COUNT_OF(strips); i++) {
        const char *place = strchr(strips[i].characters, character);
        if (place)
            return strips[i].rows[y][(place - strips[i].characters) * FONT_ADVANCE + x] == '#';
    }
    return false;
}
