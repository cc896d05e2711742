/* C++'s exact conversions between floats and text, for C. No locale affects them. */
#ifndef TENSQ_IO_NUMBER_CHARCONV_H
#define TENSQ_IO_NUMBER_CHARCONV_H

#ifdef __cplusplus
extern "C" {
#endif

/* The double nearest to a well-formed decimal number: infinite or zero if it is out of range. */
double charconv_parse(const char *start, const char *end);

/* These write a finite value as "d.ddde+XX", with no NUL, and return the end. The first two write
 * the fewest digits that read back to it, the third `precision` exact digits after the point. */
char *charconv_shortest_f64(char *start, char *limit, double value);
char *charconv_shortest_f32(char *start, char *limit, float value);
char *charconv_exact(char *start, char *limit, double value, int precision);

#ifdef __cplusplus
}
#endif

#endif
