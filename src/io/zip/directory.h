/* The directory of a zip archive, which libzip reads. */
#ifndef TENSQ_IO_ZIP_DIRECTORY_H
#define TENSQ_IO_ZIP_DIRECTORY_H

#include "io/medium.h"

struct directory;

/* The input is no pipe. The directory lasts as long as `scratch`. NULL with `err` set. */
struct directory *directory_open(struct input *input, struct arena *scratch, struct error *err);

size_t directory_count(const struct directory *directory);

/* The name of a member in UTF-8, or NULL with `err` set. */
const char *directory_name(struct directory *directory, size_t index, struct error *err);

/* False if there is no member with that name. */
bool directory_find(struct directory *directory, const char *name, size_t *index);

/* From now on a stored member whose CRC is 0 is taken to have none, as torch.save can leave it. */
void directory_allow_no_crc(struct directory *directory);

/* Sets the medium's member, which outlasts the directory. Messages use the medium's name. */
bool directory_open_member(struct directory *directory, size_t index, struct medium *medium,
                           struct error *err);

/* One with bytes in it is none, whatever its name says. */
bool directory_is_folder(struct directory *directory, size_t index, const char *name);

#endif
