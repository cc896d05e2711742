/* The local header that stands before a member's bytes. */
#ifndef TENSQ_IO_ZIP_LOCAL_H
#define TENSQ_IO_ZIP_LOCAL_H

#include "io/zip/entry.h"

/* No CRC covers a name, but the archive has it twice. `name` is the directory's, as it is stored.
 */
bool local_check_name(const struct zip_entry *entry, const char *name, struct error *err);

#endif
