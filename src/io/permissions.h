/* Giving a new file the owner, permissions, ACL and extended attributes of the one it replaces. */
#ifndef TENSQ_IO_PERMISSIONS_H
#define TENSQ_IO_PERMISSIONS_H

#include "io/output.h"

/* `fd` is that of the output's temporary. What the process may not keep is left out, as long as
 * that gives no one more access. */
bool permissions_keep(const struct output *output, int fd, struct error *err);

#endif
