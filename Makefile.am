## One makefile builds everything; docs/building.md describes its targets.

vm_sources =
launcher_sources =
unit_tests =
shell_tests =
java_tests =
test_libraries =
test_files =
include $(srcdir)/sources.am

## ---- Flags

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -isystem '$(JDK_HOME)/include' -isystem '$(JDK_HOME)/include/linux'

## Java's arithmetic rounds after every operation and never sets errno, and the heap is read through many types.
AM_CFLAGS = -std=gnu11 -pthread -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-plt \
	-fno-strict-aliasing -ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-unused-parameter $(MACHINE_CFLAGS)
AM_LDFLAGS = -Wl,--build-id -Wl,--as-needed

if WERROR
AM_CFLAGS += -Werror
endif

if SANITIZED
AM_CPPFLAGS += -DHEDDLE_FEW_SUPERINSTRUCTIONS
AM_CFLAGS += -fsanitize=$(SANITIZER) -fno-sanitize-recover=undefined -fno-omit-frame-pointer
## Checking every pointer in the dispatch loop takes many minutes to compile, and finds little: its memory is mapped
## by the VM itself. Its arithmetic and its races are still checked.
loop_sanitizer_flags = -fno-sanitize=address,null,alignment,pointer-overflow,object-size,bounds
else
## A sanitizer's runtime may live in the executable, so only a plain library can be checked for completeness.
no_undefined = -Wl,-z,defs
endif

%/interpreter/interpreter.o: AM_CFLAGS += $(INTERPRETER_CFLAGS) $(loop_sanitizer_flags)

## ---- The VM: one archive of objects, for libjvm.so and the unit tests alike

noinst_LIBRARIES = libheddle.a
libheddle_a_SOURCES = $(vm_sources)
EXTRA_libheddle_a_DEPENDENCIES = $(srcdir)/sources.am
ARFLAGS = cr

## The viewer of -Xrecord is assembled into the library.
viewer_object = lab/inspect/page.o
$(viewer_object): $(wildcard $(srcdir)/lab/inspect/viewer/*)

## New flags reach every object.
$(libheddle_a_OBJECTS): $(srcdir)/Makefile.am config.status

## Linked as a program, because libtool would give it a versioned name and hide it behind a wrapper.
libjvm = jdk/lib/server/libjvm.so
noinst_PROGRAMS = jdk/lib/server/libjvm.so
jdk_lib_server_libjvm_so_SOURCES =
jdk_lib_server_libjvm_so_DEPENDENCIES = libheddle.a $(srcdir)/libjvm.map
jdk_lib_server_libjvm_so_LDADD = $(VM_LIBS)
jdk_lib_server_libjvm_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libjvm.so -Wl,-Bsymbolic \
	-Wl,--version-script=$(srcdir)/libjvm.map $(no_undefined) -Wl,--whole-archive,libheddle.a,--no-whole-archive

## ---- The launcher, which lives in the shadow JDK; the `heddle` command is a link to it

launcher = jdk/bin/heddle
noinst_PROGRAMS += jdk/bin/heddle
jdk_bin_heddle_SOURCES = $(launcher_sources)
jdk_bin_heddle_LDADD = -L'$(JDK_HOME)/lib' -ljli
jdk_bin_heddle_LDFLAGS = $(AM_LDFLAGS) -Wl,-rpath,'$$ORIGIN/../lib'

heddle: | $(launcher)
	$(AM_V_GEN)ln -sf $(launcher) $@

## ---- Boot images (docs/start-up.md). They are only a cache, so failing to make them does not fail the build.

if !SANITIZED
if !CROSS_COMPILING
images = images.stamp
endif
endif

class-lists.stamp: $(srcdir)/scripts/train-images $(srcdir)/boot/image/training/Training.java \
		| $(libjvm) $(launcher) jdk/bin/java
	-$(AM_V_GEN)$(srcdir)/scripts/train-images jdk && touch $@

images.stamp: $(libjvm) class-lists.stamp
	-$(AM_V_GEN)env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS $(launcher) -Xshare:dump && touch $@

## ---- The shadow JDK

shadowdir = $(exec_prefix)/lib/heddle/jdk

all-local: jdk/bin/java heddle $(images)

jdk/bin/java: $(srcdir)/scripts/make-shadow-jdk config.status
	$(AM_V_GEN)$(srcdir)/scripts/make-shadow-jdk '$(JDK_HOME)' jdk

install-exec-local: $(libjvm) $(launcher) $(images)
	$(srcdir)/scripts/make-shadow-jdk '$(JDK_HOME)' '$(DESTDIR)$(shadowdir)'
	$(INSTALL_PROGRAM) $(libjvm) '$(DESTDIR)$(shadowdir)/lib/server/libjvm.so'
	$(INSTALL_PROGRAM) $(launcher) '$(DESTDIR)$(shadowdir)/bin/heddle'
	find jdk/lib/server \( -name '*.image' -o -name '*.classlist' \) \
		-exec $(INSTALL_DATA) -p {} '$(DESTDIR)$(shadowdir)/lib/server' \;
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	ln -sfr '$(DESTDIR)$(shadowdir)/bin/heddle' '$(DESTDIR)$(bindir)/heddle'

uninstall-local:
	rm -rf '$(DESTDIR)$(shadowdir)' '$(DESTDIR)$(bindir)/heddle'

uninstall-hook:
	for folder in '$(DESTDIR)$(exec_prefix)/lib/heddle' '$(DESTDIR)$(docdir)'; do \
		test ! -d "$$folder" || find "$$folder" -depth -type d -empty -delete; done

## ---- The man pages, completion, pkg-config and the manual

man1_MANS = share/heddle.1
dist_man1_MANS = share/heddle-merge.1
completiondir = $(datadir)/bash-completion/completions
completion_DATA = share/heddle
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = share/heddle.pc

dist_doc_DATA = README.md NEWS LICENSE CONTRIBUTING.md
nobase_doc_DATA = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/docs/*.* $(srcdir)/examples/*.* $(srcdir)/examples/*/*.*))

option_lists = $(addprefix $(srcdir)/,boot/launcher/usage.def lab/explore/keys.def core/options.def core/options.c)
fill_in = $(MKDIR_P) share && shadowdir='$(shadowdir)' docdir='$(docdir)' VERSION='$(VERSION)' \
	$(AWK) -f $(srcdir)/share/fill-in.awk $(option_lists)

share/heddle.1 share/heddle share/heddle.pc: $(srcdir)/share/fill-in.awk $(option_lists) Makefile
share/heddle.1: $(srcdir)/share/heddle.1.in
	$(AM_V_GEN)$(fill_in) $(srcdir)/share/heddle.1.in >$@
share/heddle: $(srcdir)/share/heddle.bash.in
	$(AM_V_GEN)$(fill_in) $(srcdir)/share/heddle.bash.in >$@
share/heddle.pc: $(srcdir)/share/heddle.pc.in
	$(AM_V_GEN)$(fill_in) $(srcdir)/share/heddle.pc.in >$@

## ---- The explorer's companions (docs/explore.md)

dist_bin_SCRIPTS = scripts/heddle-merge

junit_sources = $(wildcard $(srcdir)/lab/explore/junit/heddle/junit/*.java)
jardir = $(datadir)/java
## Asked at each run of make, because scripts/check installs JUnit into a tree that may be configured already.
jar_DATA = $(if $(wildcard $(JUNIT_DIR)/junit-jupiter-api.jar),heddle-junit.jar)

heddle-junit.jar: $(junit_sources)
	$(AM_V_GEN)rm -rf junit-classes && '$(BUILD_JDK)/bin/javac' -d junit-classes $(junit_sources) -cp \
		'$(JUNIT_DIR)/junit-jupiter-api.jar:$(JUNIT_DIR)/junit-platform-commons.jar:$(JUNIT_DIR)/apiguardian-api.jar' && \
		'$(BUILD_JDK)/bin/jar' --create --file $@ -C junit-classes . && rm -rf junit-classes

## ---- Tests

check_PROGRAMS = $(unit_tests)
LDADD = libheddle.a $(VM_LIBS)

TESTS = $(unit_tests) $(shell_tests) $(java_tests)
TEST_EXTENSIONS = .sh .java
AM_TESTS_ENVIRONMENT = HEDDLE_BUILD='$(abs_builddir)'; export HEDDLE_BUILD;
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(tap_driver)
SH_LOG_DRIVER = $(tap_driver)
SH_LOG_COMPILER = bash
JAVA_LOG_DRIVER = $(tap_driver)
JAVA_LOG_COMPILER = $(srcdir)/test/run-java

check_DATA = test/classes.stamp $(test_libraries)

test/classes.stamp: $(java_tests) $(filter test/java/%.java,$(test_files))
	$(AM_V_GEN)$(AM_TESTS_ENVIRONMENT) $(srcdir)/test/run-java --compile-only && touch $@

## test/java/AREA/Name.c is the JNI library that a test of that area loads as "Name".
.SECONDEXPANSION:
test/lib/%.so: $(srcdir)/test/java/$$(subst /lib,/,$$*).c
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) -shared $(LDFLAGS) -o $@ $<

## ---- Static analysis: `make tidy` for all C files, `make gc/heap.tidy` for one

tidy_sources = $(filter %.c,$(vm_sources) $(launcher_sources) $(test_files)) $(unit_tests:=.c)

.PHONY: tidy
tidy: $(tidy_sources:.c=.tidy)

%.tidy: %.c
	$(AM_V_GEN)clang-tidy --quiet $< -- $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) \
		-DHEDDLE_DEBUG=1 -DHEDDLE_FEW_SUPERINSTRUCTIONS

.PHONY: hazards
hazards:
	$(AM_V_at)python3 $(srcdir)/scripts/gc_hazards.py $(addprefix $(srcdir)/,$(filter %.c,$(vm_sources))) -- \
		$(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) -std=gnu11 -DHEDDLE_FEW_SUPERINSTRUCTIONS

## ---- Housekeeping

EXTRA_DIST = libjvm.map lab/inspect/viewer lab/explore/junit boot/image/training docs examples scripts \
	share/fill-in.awk share/heddle.1.in share/heddle.bash.in share/heddle.pc.in \
	$(shell_tests) $(java_tests) $(test_files) .ci .clang-format .clang-tidy .flake8
AM_DISTCHECK_CONFIGURE_FLAGS = --with-jdk='$(JDK_HOME)' --with-junit='$(JUNIT_DIR)'
CLEANFILES = heddle-junit.jar class-lists.stamp images.stamp test/classes.stamp \
	share/heddle.1 share/heddle share/heddle.pc

clean-local:
	rm -rf heddle jdk test/classes test/lib
