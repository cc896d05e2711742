/* std::from_chars and std::to_chars behind a C interface. */
#include "io/number/charconv.h"

#include <charconv>
#include <cstdlib>

double charconv_parse(const char *start, const char *end)
{
    double value = 0;
    /* from_chars does not say in which direction a number is out of range. */
    if (std::from_chars(start, end, value).ec == std::errc::result_out_of_range)
        return std::strtod(start, nullptr);
    return value;
}

char *charconv_shortest_f64(char *start, char *limit, double value)
{
    return std::to_chars(start, limit, value, std::chars_format::scientific).ptr;
}

char *charconv_shortest_f32(char *start, char *limit, float value)
{
    return std::to_chars(start, limit, value, std::chars_format::scientific).ptr;
}

char *charconv_exact(char *start, char *limit, double value, int precision)
{
    return std::to_chars(start, limit, value, std::chars_format::scientific, precision).ptr;
}
