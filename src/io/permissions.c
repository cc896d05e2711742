/* An ACL is an extended attribute. In a file that has one, the group's bits of the mode are its
 * mask, so the mode without the ACL would give the group more than it had. */
#include "io/permissions.h"

#include <errno.h>
#include <linux/limits.h>
#include <linux/xattr.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* These vouch for the old contents, and writing to the file would have ended them too. */
static bool is_of_contents(const char *name)
{
    return strcmp(name, XATTR_NAME_CAPS) == 0 || strcmp(name, XATTR_NAME_IMA) == 0 ||
           strcmp(name, XATTR_NAME_EVM) == 0;
}

/* The system's attributes are ACLs, and must not be lost. */
static bool copy_attribute(const char *path, int fd, const char *name, char *value)
{
    ssize_t size = getxattr(path, name, value, XATTR_SIZE_MAX);
    return (size >= 0 && fsetxattr(fd, name, value, (size_t)size, 0) == 0) || errno == ENODATA ||
           (!has_prefix(name, XATTR_SYSTEM_PREFIX) &&
            (errno == EPERM || errno == EACCES || errno == ENOTSUP));
}

static bool copy_attributes(const struct output *output, int fd, struct error *err)
{
    /* The folder may have given the new file an ACL that the old one did not have. */
    if (fremovexattr(fd, XATTR_NAME_POSIX_ACL_ACCESS) != 0 && errno != ENODATA &&
        errno != ENOTSUP && errno != EPERM)
        return output_fail(output, errno, err);
    ssize_t size = listxattr(output->target, NULL, 0);
    if (size <= 0)
        return size == 0 || errno == ENOTSUP || errno == ENOENT || output_fail(output, errno, err);
    char *names = budget_alloc(output->arena->budget, XATTR_LIST_MAX + XATTR_SIZE_MAX, err);
    bool copied = names && ((size = listxattr(output->target, names, XATTR_LIST_MAX)) >= 0 ||
                            output_fail(output, errno, err));
    for (const char *name = names; copied && name < names + size; name += strlen(name) + 1)
        copied = is_of_contents(name) ||
                 copy_attribute(output->target, fd, name, names + XATTR_LIST_MAX) ||
                 error_set(err, "%s: cannot keep its attribute %s: %s", output->name, name,
                           strerror(errno));
    budget_free(output->arena->budget, names);
    return copied;
}

/* Only root can give a file away. Failing that, the group's rights must not pass to another
 * group, nor set-user-ID to another user. File systems without permissions refuse all of this. */
bool permissions_keep(const struct output *output, int fd, struct error *err)
{
    mode_t mode = output->mode;
    if (fchown(fd, output->owner, output->group) != 0) {
        mode &= ~(mode_t)(S_ISUID | S_ISGID);
        if (fchown(fd, (uid_t)-1, output->group) != 0)
            mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3;
    }
    return copy_attributes(output, fd, err) &&
           (fchmod(fd, mode) == 0 || errno != EIO || output_fail(output, errno, err));
}
