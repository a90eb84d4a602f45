/* qemu-user lacks process_vm_readv and process_vm_writev. Preloaded, this gives them to the
 * channel's test, whose ranks are threads of one process. The bytes pass through a file, so that a
 * bad address fails as it would in the kernel.
 */
#include <errno.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

static ssize_t copy(pid_t process, const struct iovec *from, int from_count, const struct iovec *to,
                    int to_count)
{
    if (process != getpid()) {
        errno = ESRCH;
        return -1;
    }

    int file = memfd_create("copy", MFD_CLOEXEC);
    if (file < 0)
        return -1;

    ssize_t moved = pwritev(file, from, from_count, 0) < 0 ? -1 : preadv(file, to, to_count, 0);
    close(file);
    return moved;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */

ssize_t process_vm_readv(pid_t process, const struct iovec *local, unsigned long local_count,
                         const struct iovec *remote, unsigned long remote_count,
                         unsigned long flags)
{
    (void)flags;
    return copy(process, remote, (int)remote_count, local, (int)local_count);
}

ssize_t process_vm_writev(pid_t process, const struct iovec *local, unsigned long local_count,
                          const struct iovec *remote, unsigned long remote_count,
                          unsigned long flags)
{
    (void)flags;
    return copy(process, local, (int)local_count, remote, (int)remote_count);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
