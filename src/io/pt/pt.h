/* What torch.save writes: a zip archive of a pickle and its storages, or in the legacy form five
 * pickles and then the storages. */
#ifndef TENSQ_IO_PT_PT_H
#define TENSQ_IO_PT_PT_H

#include "io/format.h"

/* The number that the first pickle of the legacy form holds. */
#define PT_LEGACY_MARK "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"

/* The functions of struct format. */
bool pt_claims(struct input *input, bool *is_own, struct error *err);
bool pt_read(struct input *input, struct data *data, struct error *err);
bool pt_write(struct output *output, const struct result *result, const struct writing *writing,
              struct error *err);

#endif
