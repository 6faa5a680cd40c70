/* boot/image/kinds.c: the kinds of image, and which runs each can serve. */
#include "boot/image/kinds.h"

#include "boot/options/options.h"
#include "core/log.h"
#include "core/probes.h"
#include "lab/explore/explore.h"

const ImageKind image_kinds[IMAGE_KIND_COUNT] = {
    {"plain", STAGE_BOOTED, NULL, {"programs"}, false},
    /* For javac and source-file mode. */
    {"compiler", STAGE_BOOTED, "ALL-DEFAULT", {"programs", "compiler"}, false},
    {"early", STAGE_SYSTEM, NULL, {"modules", "programs"}, false},
    {"race", STAGE_BOOTED, NULL, {"programs"}, true},
};

/* These flags have no effect on what an image holds. A flag that is not listed, such as a new one, makes the
 * VM start cold, which is slower but never wrong. */
static const char indifferent_flags[] =
    " InitialHeapSize MaxHeapSize MaxRAM MaxRAMPercentage MinRAMPercentage InitialRAMPercentage NewSize"
    " MaxNewSize NewRatio SurvivorRatio MaxTenuringThreshold TargetSurvivorRatio PretenureSizeThreshold"
    " ParallelGCThreads UseSerialGC UseTLAB Allocation DisableExplicitGC SoftRefLRUPolicyMSPerMB"
    " VerifyBeforeGC VerifyAfterGC MaxMetaspaceSize MaxDirectMemorySize ThreadStackSize"
    " ActiveProcessorCount UseContainerSupport ShowCodeDetailsInExceptionMessages ShowHiddenFrames"
    " ReduceSignalUsage UseSharedSpaces RequireSharedSpaces DumpSharedSpaces BootImageDirectory"
    " IgnoreUnrecognizedVMOptions PrintWarnings DisplayVMOutputToStderr PrintGC PrintGCDetails"
    " PrintVMOptions PrintFlagsFinal PrintCommandLineFlags DisableAttachMechanism"
    " HeapDumpOnOutOfMemoryError HeapDumpPath ExitOnOutOfMemoryError MinHeapFreeRatio MaxHeapFreeRatio"
    " AlwaysPreTouch InitialTenuringThreshold AlwaysTenure NeverTenure TLABSize MinTLABSize ResizeTLAB"
    " MetaspaceSize OnOutOfMemoryError PrintClassHistogram PrintNMTStatistics CompileThreshold"
    " BackgroundCompilation UseOnStackReplacement Inline DoEscapeAnalysis EliminateLocks"
    " ReservedCodeCacheSize CompileOnly StressDeoptimization PrintCompilation PrintIR CheckIR"
    " DumpPerfMapAtExit RecordSteps SourcePath CrashOnOutOfMemoryError PrintConcurrentLocks"
    " PrintVMStatistics VMStatisticsFile NativeMemoryTracking ";

/* Whoever logs these wants to see start-up happen. */
static const LogTopic start_up_topics[] = {LOG_CLASS_LOAD,   LOG_CLASS_INIT, LOG_CLASS_RESOLVE,
                                           LOG_VERIFICATION, LOG_MODULE,     LOG_EXCEPTIONS,
                                           LOG_JNI_RESOLVE};

const char *option_against_images(void)
{
    if (!options.UseSharedSpaces)
        return "-Xshare:off";
    if (options.boot_class_path_append != NULL)
        return "-Xbootclasspath/a";
    if (options.patch_modules != NULL)
        return "--patch-module";
    if (options.finalization_disabled)
        return "--finalization=disabled";
    if (options.verification != VERIFY_REMOTE)
        return "-Xverify";
    bool is_race_run = options.race && !explore_is_wanted();
    if (((probes.access != NULL || probes.wants_frame_slot) && !is_race_run) ||
        probes.wants_bound_virtual_threads)
        return "a tool that needs its own translation";
    for (const Flag *flag = vm_flags; flag->name != NULL; flag++)
        if (flag->origin != ORIGIN_DEFAULT && !has_word(indifferent_flags, flag->name))
            return flag->name;
    for (size_t i = 0; i < COUNT_OF(start_up_topics); i++)
        if (log_enabled(start_up_topics[i], LEVEL_INFO))
            return "a log of start-up";
    return NULL;
}

bool kind_suits_options(const ImageKind *kind)
{
    if (kind->is_for_races != probes.wants_frame_slot)
        return false;
    if (kind->stage < STAGE_BOOTED)
        return true;
    bool adds_modules = false;
    for (size_t i = 0; i < options.properties.count; i++) {
        const Property *property = &options.properties.items[i];
        const char *name = after_prefix(property->key, "jdk.module.");
        if (name == NULL)
            continue;
        if (kind->added_modules == NULL)
            return false;

        /* A main module that is among the default ones makes no difference to the boot layer. */
        if (strcmp(name, "addmods.0") == 0 && strcmp(property->value, kind->added_modules) == 0)
            adds_modules = true;
        else if (strcmp(name, "main") != 0 || strcmp(property->value, "jdk.compiler") != 0)
            return false;
    }
    return adds_modules == (kind->added_modules != NULL);
}

bool property_is_resumed(const char *key)
{
    static const char keys[] =
        " java.home java.class.path java.library.path sun.boot.library.path java.io.tmpdir file.encoding"
        " native.encoding sun.jnu.encoding sun.stdout.encoding sun.stderr.encoding stdin.encoding"
        " stdout.encoding stderr.encoding sun.nio.MaxDirectMemorySize jdk.debug sun.management.compiler ";
    static const char prefixes[][12] = {"java.vm.", "sun.java.", "jdk.module.", "user.",
                                        "http.",    "https.",    "ftp."};
    if (strcmp(key, "sun.java.launcher.diag") == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(key, prefixes[i]))
            return true;
    return has_word(keys, key);
}
