AC_PREREQ([2.69])
AC_INIT([Heddle], [1.0.0], [], [heddle])
AC_CONFIG_SRCDIR([sources.am])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

dnl The makefile uses GNU make's pattern rules and target-specific variables.
AM_INIT_AUTOMAKE([1.16 foreign no-define subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl Autoconf clears core dumps after each probe with `rm -f core ...`, which trips over our folder of that name.
rm() {
    AS_IF([test "$[]1 $[]2" = "-f core"], [shift 2; command rm -f "$[]@"], [command rm "$[]@"])
}

AC_PROG_CC
AC_PROG_AWK
AC_PROG_RANLIB
AM_PROG_AR

HEDDLE_JDK

HEDDLE_REQUIRE([pthreads], [pthread.h], [pthread_create], [pthread], [libc6-dev])
HEDDLE_REQUIRE([the dynamic loader], [dlfcn.h], [dlopen], [dl], [libc6-dev])
HEDDLE_REQUIRE([the maths library], [math.h], [fmod], [m], [libc6-dev])
HEDDLE_REQUIRE([libffi], [ffi.h], [ffi_call], [ffi], [libffi-dev])
HEDDLE_REQUIRE([zlib], [zlib.h], [inflate], [z], [zlib1g-dev])
HEDDLE_REQUIRE([libatomic_ops], [atomic_ops.h], [AO_pause], [atomic_ops], [libatomic-ops-dev])
AS_IF([test -n "$heddle_missing"], [AC_MSG_ERROR([missing dependencies:$heddle_missing])])

HEDDLE_SYSTEM

dnl Only the VM links these libraries: each one that the launcher named would slow its start.
AC_SUBST([VM_LIBS], [$LIBS])
LIBS=

dnl The interpreter needs one indirect jump per handler, with nothing added around it.
HEDDLE_ACCEPTED_FLAGS([INTERPRETER_CFLAGS],
    [-fno-gcse -fno-crossjumping -fno-tree-vectorize -fcf-protection=none -fno-stack-protector -fno-var-tracking])

dnl Compaction counts bits for every reference. Each x86-64 processor since 2008 has the instruction.
HEDDLE_ACCEPTED_FLAGS([MACHINE_CFLAGS], [-mpopcnt])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

dnl Only the jar with the @Explore annotation needs JUnit.
AC_ARG_WITH([junit],
    [AS_HELP_STRING([--with-junit=DIR], [the folder of JUnit 5's jars @<:@/usr/share/java@:>@])],
    [], [with_junit=/usr/share/java])
AC_SUBST([JUNIT_DIR], [$with_junit])
AS_IF([test ! -f "$with_junit/junit-jupiter-api.jar"],
    [AC_MSG_NOTICE([heddle-junit.jar needs JUnit 5 (Debian package junit5), and will not be built])])

AC_ARG_ENABLE([debug],
    [AS_HELP_STRING([--enable-debug], [check assertions and lock ranks])])
AS_IF([test "$enable_debug" = yes],
    [AC_DEFINE([HEDDLE_DEBUG], [1], [Define to check assertions and lock ranks.])])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_ARG_ENABLE([sanitizer],
    [AS_HELP_STRING([--enable-sanitizer=LIST], [build with -fsanitize=LIST: address,undefined or thread])],
    [], [enable_sanitizer=no])
AS_CASE([$enable_sanitizer],
    [no], [SANITIZER=],
    [address|undefined|address,undefined|thread], [SANITIZER=$enable_sanitizer],
    [AC_MSG_ERROR([--enable-sanitizer takes address, undefined, address,undefined or thread])])
AC_SUBST([SANITIZER])
AM_CONDITIONAL([SANITIZED], [test -n "$SANITIZER"])

AC_CONFIG_FILES([Makefile test/config.sh])
AC_OUTPUT
