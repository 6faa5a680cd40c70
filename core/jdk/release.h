/* core/jdk/release.h: how the class libraries of JDK 17, 21 and 25 differ, as the VM sees them.
 *
 * configure defines JDK_RELEASE, and only this folder looks at it. The rest of the tree tests the traits
 * below with a plain `if`, so every build compiles the code for every release. See docs/jdks.md. */
#pragma once

#define JDK_SINCE(release) (JDK_RELEASE >= (release))
#define JDK_BEFORE(release) (JDK_RELEASE < (release))

/* Picks what is true of this release. */
#define BY_JDK(in_17, in_21, in_25) (JDK_BEFORE(21) ? (in_17) : JDK_BEFORE(25) ? (in_21) : (in_25))

/* For tables of methods and options: a name that matches nothing unless the condition holds. */
#define NAME_IF(condition, name) ((condition) ? (name) : "")

/* ---- Versions */

#define JDK_NUMBER JDK_RELEASE
#define JDK_CLASS_VERSION (44 + JDK_RELEASE)
#define JDK_JNI_VERSION BY_JDK(0x000a0000, 0x00150000, 0x00180000)

/* ---- Threads */

/* With them, a platform thread's group, priority and status moved to a Thread.FieldHolder, the VM began to
 * number threads, and groups stopped listing their members. */
#define JDK_HAS_VIRTUAL_THREADS JDK_SINCE(21)

/* A virtual thread that blocks in `synchronized` or Object.wait leaves its carrier. */
#define JDK_UNMOUNTS_IN_MONITORS JDK_SINCE(25)

#define JDK_HAS_THREAD_STOP JDK_BEFORE(21)

/* The first number that the VM gives out. The main thread takes the one before. */
#define JDK_FIRST_THREAD_ID (JDK_BEFORE(25) ? 2 : 4)

/* Thread.sleep passes the VM nanoseconds, not milliseconds. */
#define JDK_SLEEPS_IN_NANOS JDK_SINCE(21)

/* ---- Booting */

/* System.initPhase1 starts the Reference Handler and the Finalizer. Before, their classes'
 * initialisers did. */
#define JDK_FIRST_PHASE_STARTS_THREADS JDK_SINCE(21)

/* System.initPhase3 warns of a missing temporary folder, and of an encoding that the library lacks. */
#define JDK_THIRD_PHASE_WARNS JDK_SINCE(21)

/* System.initPhase3 keeps System.err for the security manager's warnings. */
#define JDK_THIRD_PHASE_KEEPS_ERR JDK_BEFORE(25)

/* The field of java.io.File that holds the FileSystem, and whether that has a copy of `java.home`. */
#define JDK_FILE_SYSTEM_FIELD \
    (JDK_BEFORE(21) ? "fs" : "FS") /* NOLINT(bugprone-branch-clone): the two strings differ. */
#define JDK_FILE_SYSTEM_KNOWS_HOME JDK_BEFORE(21)

/* The classes and fields that cache locales. */
#define JDK_LOCALE_CACHE_CLASS (JDK_BEFORE(25) ? "java/util/Locale$Cache" : "java/util/Locale$LocaleCache")
#define JDK_LOCALE_CACHE_FIELD (JDK_BEFORE(25) ? "LOCALECACHE" : "LOCALE_CACHE")
#define JDK_BASE_LOCALE_CACHE_CLASS \
    (JDK_BEFORE(25) ? "sun/util/locale/BaseLocale$Cache" : "sun/util/locale/BaseLocale$1InterningCache")

/* ---- Stack walks */

/* StackTraceElement hands the VM a backtrace and its depth. Before, it handed over the Throwable. */
#define JDK_PASSES_BACKTRACE JDK_SINCE(21)

/* StackWalker fills ClassFrameInfos, which name a class or a ResolvedMethodName. Before, it filled Classes,
 * or StackFrameInfos with a MemberName. */
#define JDK_HAS_CLASS_FRAME_INFO JDK_SINCE(25)

/* ---- Classes */

/* Class declares its modifiers, protection domain and signers as fields. Before, it asked the VM. */
#define JDK_CLASS_DESCRIBES_ITSELF JDK_SINCE(25)

#define JDK_HAS_SECURITY_MANAGER JDK_BEFORE(25)

/* The class to which the launcher passes a source file. */
#define JDK_SOURCE_LAUNCHER \
    (JDK_BEFORE(25) ? "com.sun.tools.javac.launcher.Main " : "com.sun.tools.javac.launcher.SourceLauncher ")

/* The launcher also runs a `main` that is not static, or takes no arguments. In 21 that is a preview. */
#define JDK_HAS_INSTANCE_MAIN JDK_SINCE(21)

#define JDK_CAN_DISABLE_FINALIZATION JDK_SINCE(21)

/* ---- What HotSpot checks and says, which Heddle follows */

/* The name of a NameAndType constant restricts its descriptor even if no method reference uses the
 * constant. */
#define JDK_CHECKS_UNUSED_NAMES JDK_BEFORE(21)

/* The verifier has a message of its own for a branch that is longer than any method. */
#define JDK_BOUNDS_BRANCH_OFFSETS JDK_SINCE(21)

/* The verifier refuses a StackMapTable that has no frames but more bytes. */
#define JDK_CHECKS_EMPTY_STACK_MAPS JDK_BEFORE(25)

/* The verifier's complaint of a call to a default method of too distant an interface. */
#define JDK_INDIRECT_SUPERINTERFACE \
    (JDK_BEFORE(25) ? "reference is in an indirect" : "to invoke is not in a direct")

/* What ends a command of -XX:OnOutOfMemoryError. Repeating the flag joins its values with new lines. */
#define JDK_COMMAND_ENDS (JDK_BEFORE(25) ? ";" : ";\n")

/* The error for a class that a sealed class does not permit says which of three rules it breaks. */
#define JDK_EXPLAINS_SEALING JDK_SINCE(25)

/* What follows the suggestion for a misspelt flag. */
#define JDK_AFTER_SUGGESTION (JDK_BEFORE(25) ? " " : "\n")

/* The heading of the age table in -Xlog:gc+age repeats the thresholds. */
#define JDK_AGE_TABLE_NAMES_THRESHOLD JDK_BEFORE(25)

/* ---- Method handles and reflection */

/* The upcalls that run a bootstrap method take the index of its constant. */
#define JDK_BOOTSTRAP_TAKES_INDEX JDK_BEFORE(21)

/* The class of a lambda has a number in its name. */
#define JDK_NUMBERS_LAMBDAS JDK_BEFORE(21)

/* MemberName.flags says whether a method is hidden. */
#define JDK_FLAGS_HIDDEN_MEMBERS JDK_SINCE(25)

/* Method.invoke, Constructor.newInstance and Field.get are built from method handles. */
#define JDK_REFLECTS_WITH_HANDLES JDK_SINCE(21)

/* The classes that declare the native invoke0 and newInstance0. */
#define JDK_NATIVE_METHOD_ACCESSOR                                                                \
    (JDK_REFLECTS_WITH_HANDLES ? "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor" \
                               : "jdk/internal/reflect/NativeMethodAccessorImpl")
#define JDK_NATIVE_CONSTRUCTOR_ACCESSOR                                                                \
    (JDK_REFLECTS_WITH_HANDLES ? "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor" \
                               : "jdk/internal/reflect/NativeConstructorAccessorImpl")

/* ---- Native code */

/* The class whose natives read files for channels. */
#define JDK_FILE_DISPATCHER \
    (JDK_BEFORE(21) ? "sun/nio/ch/FileDispatcherImpl" : "sun/nio/ch/UnixFileDispatcherImpl")

/* ClassLoader.findNative is told whose method it binds, so that it can warn of native access. */
#define JDK_RESTRICTS_JNI JDK_SINCE(25)

/* sun.misc.Unsafe warns of its use, as --sun-misc-unsafe-memory-access says. */
#define JDK_RESTRICTS_UNSAFE JDK_SINCE(25)

/* The constructor of DirectByteBuffer that JNI calls takes its capacity as a long, and checks it. */
#define JDK_CHECKS_BUFFER_CAPACITY JDK_SINCE(21)

#define JDK_HAS_FOREIGN_LINKER JDK_SINCE(21)
