# What the system offers beyond POSIX.1-2024. The source has another path for each of these: see docs/porting.md.

# HEDDLE_EXTENSION(NAME, PROLOGUE, STATEMENTS)
# Defines HAVE_NAME if the statements compile and link. The cache variable is heddle_cv_NAME.
AC_DEFUN([HEDDLE_EXTENSION], [
AC_CACHE_CHECK([for $1], [heddle_cv_$1], [
    heddle_cv_$1=no
    AS_IF([test "$enable_extensions" != no],
        [AC_LINK_IFELSE([AC_LANG_PROGRAM([[#define _GNU_SOURCE
$2]], [[$3]])], [heddle_cv_$1=yes])])])
AS_IF([test "$heddle_cv_$1" = yes], [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Define if the system has $1.])])
])

# HEDDLE_FUNCTION(FUNCTION, HEADER)
AC_DEFUN([HEDDLE_FUNCTION],
    [HEDDLE_EXTENSION([$1], [#include <$2>], [void *volatile address = (void *)$1; return !address;])])

# HEDDLE_CONSTANT(CONSTANT, HEADER)
AC_DEFUN([HEDDLE_CONSTANT], [HEDDLE_EXTENSION([$1], [#include <$2>], [return !$1;])])

# HEDDLE_LINUX(NAME)
# For behaviour that no header shows.
AC_DEFUN([HEDDLE_LINUX], [HEDDLE_EXTENSION([$1], [], [return !__linux__;])])

# HEDDLE_SYSTEM
AC_DEFUN([HEDDLE_SYSTEM], [
AC_ARG_ENABLE([extensions],
    [AS_HELP_STRING([--disable-extensions], [use POSIX alone, whatever else the system offers])])

HEDDLE_EXTENSION([futex], [#include <linux/futex.h>
#include <sys/syscall.h>], [return SYS_futex + FUTEX_WAIT_BITSET_PRIVATE;])
HEDDLE_EXTENSION([membarrier], [#include <linux/membarrier.h>
#include <sys/syscall.h>], [return SYS_membarrier + MEMBARRIER_CMD_PRIVATE_EXPEDITED;])
HEDDLE_EXTENSION([SO_PEERCRED], [#include <sys/socket.h>], [return SO_PEERCRED + sizeof(struct ucred);])
HEDDLE_EXTENSION([pthread_setname_np], [#include <pthread.h>],
    [return (pthread_setname_np)(pthread_self(), "");])
HEDDLE_LINUX([proc])
HEDDLE_LINUX([zeroing_madvise])
HEDDLE_LINUX([user_time_clocks])
HEDDLE_CONSTANT([MADV_HUGEPAGE], [sys/mman.h])
HEDDLE_CONSTANT([MADV_POPULATE_WRITE], [sys/mman.h])
HEDDLE_CONSTANT([O_PATH], [fcntl.h])
HEDDLE_CONSTANT([PR_SET_PDEATHSIG], [sys/prctl.h])
HEDDLE_FUNCTION([backtrace], [execinfo.h])
HEDDLE_FUNCTION([dladdr1], [dlfcn.h])
HEDDLE_FUNCTION([gettid], [unistd.h])
HEDDLE_FUNCTION([mallinfo2], [malloc.h])
HEDDLE_FUNCTION([malloc_usable_size], [malloc.h])
HEDDLE_FUNCTION([posix_spawn_file_actions_addclosefrom_np], [spawn.h])
HEDDLE_FUNCTION([pthread_getattr_np], [pthread.h])
HEDDLE_FUNCTION([sched_getaffinity], [sched.h])

dnl The compiler and the explorer's switch of stacks need this, which is a matter of the processor alone.
AC_CACHE_CHECK([for x86-64], [heddle_cv_x86_64_assembly],
    [AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[__asm__("push %r15; pop %r15");]])],
        [heddle_cv_x86_64_assembly=yes], [heddle_cv_x86_64_assembly=no])])
AS_IF([test "$heddle_cv_x86_64_assembly" = yes],
    [AC_DEFINE([HAVE_X86_64_ASSEMBLY], [1], [Define to use the code that is written for x86-64.])])
])
