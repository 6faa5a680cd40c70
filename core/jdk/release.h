/* core/jdk/release.h: how the class libraries of JDK 17, 21 and 25 differ, as the VM sees them.
 *
 * configure defines JDK_RELEASE, and only this folder looks at it. The rest of the tree tests the traits
 * below with a plain `if`, so every build compiles the code for every release. See docs/jdks.md. */
#pragma once

#define JDK_SINCE(release) (JDK_RELEASE >= (release))
#define JDK_BEFORE(release) (JDK_RELEASE < (release))

/* Picks what is true of this release. */
#define BY_JDK(in_17, in_21, in_25) (JDK_BEFORE(21) ? (in_17) : JDK_BEFORE(25) ? (in_21) : (in_25))

/* ---- Versions */

#define JDK_NUMBER JDK_RELEASE
#define JDK_CLASS_VERSION (44 + JDK_RELEASE)

/* ---- Threads */

/* With them, a platform thread's group, priority and status moved to a Thread.FieldHolder, the VM began to
 * number threads, and groups stopped listing their members. */
#define JDK_HAS_VIRTUAL_THREADS JDK_SINCE(21)

/* A virtual thread that blocks in `synchronized` or Object.wait leaves its carrier. */
#define JDK_UNMOUNTS_IN_MONITORS JDK_SINCE(25)

#define JDK_HAS_THREAD_STOP JDK_BEFORE(21)

/* ---- Classes */

/* Class declares its modifiers, protection domain and signers as fields. Before, it asked the VM. */
#define JDK_CLASS_DESCRIBES_ITSELF JDK_SINCE(25)

#define JDK_HAS_SECURITY_MANAGER JDK_BEFORE(25)

/* ---- Native code */

#define JDK_HAS_FOREIGN_LINKER JDK_SINCE(21)
