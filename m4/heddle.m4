# The configure checks that are Heddle's own.

# HEDDLE_JDK
# Finds the OpenJDK whose class library the VM runs on, and sets JDK_HOME and JDK_RELEASE.
AC_DEFUN([HEDDLE_JDK], [
AC_ARG_WITH([jdk],
    [AS_HELP_STRING([--with-jdk=DIR], [the OpenJDK 17, 21 or 25 to run on @<:@the JDK of javac on PATH@:>@])])
AC_MSG_CHECKING([for OpenJDK 17, 21 or 25])
heddle_advice="install one (such as the Debian package openjdk-17-jdk-headless), or name one with --with-jdk=DIR"
heddle_advice="Heddle needs JDK 17, 21 or 25; $heddle_advice"
AS_CASE([$with_jdk], [""|yes], [
    heddle_javac=$(command -v javac) || AC_MSG_ERROR([there is no javac on PATH: $heddle_advice])
    with_jdk=$(dirname "$(readlink -f "$heddle_javac")")/..])
JDK_HOME=$(cd "$with_jdk" 2>/dev/null && pwd -P) || AC_MSG_ERROR([$with_jdk is not a folder: $heddle_advice])
test -f "$JDK_HOME/release" || AC_MSG_ERROR([$JDK_HOME has no file named release: $heddle_advice])
heddle_version=$(sed -n 's/^JAVA_VERSION="\(.*\)".*/\1/p' "$JDK_HOME/release")
JDK_RELEASE=${heddle_version%%[[!0-9]]*}
AS_CASE([$JDK_RELEASE], [17|21|25], [], [AC_MSG_ERROR([$JDK_HOME is JDK $heddle_version: $heddle_advice])])
for heddle_file in bin/javac include/jni.h lib/modules lib/libjli.so; do
    test -f "$JDK_HOME/$heddle_file" || AC_MSG_ERROR([$JDK_HOME has no $heddle_file: $heddle_advice])
done
AC_MSG_RESULT([$JDK_HOME ($heddle_version)])
AC_SUBST([JDK_HOME])
AC_ARG_WITH([build-jdk],
    [AS_HELP_STRING([--with-build-jdk=DIR], [in a cross build, a JDK of the same release that runs here])],
    [], [with_build_jdk=$JDK_HOME])
AC_SUBST([BUILD_JDK], [$with_build_jdk])
AC_SUBST([JDK_RELEASE])
AC_DEFINE_UNQUOTED([JDK_RELEASE], [$JDK_RELEASE], [The release of that JDK, for core/jdk/.])
AC_DEFINE_UNQUOTED([HEDDLE_JDK_HOME], ["$JDK_HOME"], [The JDK whose class library the VM runs on.])
])

# HEDDLE_REQUIRE(NAME, HEADER, FUNCTION, LIBRARY, DEBIAN-PACKAGE)
# Adds LIBRARY to LIBS, or a line to heddle_missing, so that one run names everything that is missing.
AC_DEFUN([HEDDLE_REQUIRE], [
heddle_found=no
AC_CHECK_HEADER([$2], [AC_SEARCH_LIBS([$3], [$4], [heddle_found=yes])])
test $heddle_found = yes || heddle_missing="$heddle_missing
  $1 (Debian package $5)"
])

# HEDDLE_ACCEPTED_FLAGS(VARIABLE, FLAGS)
# Sets the output VARIABLE to those FLAGS that the compiler takes without a warning.
AC_DEFUN([HEDDLE_ACCEPTED_FLAGS], [
heddle_saved_cflags=$CFLAGS
$1=
for heddle_flag in $2; do
    AC_MSG_CHECKING([whether $CC accepts $heddle_flag])
    CFLAGS="$heddle_saved_cflags -Werror $heddle_flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([int probe;])],
        [AC_MSG_RESULT([yes]); $1="$$1 $heddle_flag"], [AC_MSG_RESULT([no])])
done
CFLAGS=$heddle_saved_cflags
AC_SUBST([$1])
])
