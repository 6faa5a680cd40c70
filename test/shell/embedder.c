/* test/shell/embedder.c: a C program that creates a VM. test/shell/embedding.sh compares what it prints on
 * Heddle and on HotSpot. */
#include <jni.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static JavaVM *java_vm;

static void say(const char *what, int value)
{
    printf("%s: %d\n", what, value);
    fflush(stdout);
}

static void call(JNIEnv *env, const char *method)
{
    jclass embedded = (*env)->FindClass(env, "Embedded");
    (*env)->CallStaticVoidMethod(env, embedded, (*env)->GetStaticMethodID(env, embedded, method, "()V"));
}

static void *visit(void *name)
{
    JNIEnv *env, *again;
    JavaVMAttachArgs arguments = {JNI_VERSION_10, name, NULL};
    say("GetEnv before attaching", (*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_10));
    say("detaching before attaching", (*java_vm)->DetachCurrentThread(java_vm));
    if (name != NULL)
        say("attaching", (*java_vm)->AttachCurrentThread(java_vm, (void **)&env, &arguments));
    else
        say("attaching a daemon", (*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, NULL));
    (*java_vm)->AttachCurrentThread(java_vm, (void **)&again, NULL);
    say("attaching again gives the same JNIEnv", again == env);
    call(env, "describe");

    /* Detaching must release this monitor, and report the exception. */
    (*env)->MonitorEnter(env, (*env)->FindClass(env, "Embedded"));
    call(env, "fail");
    say("detaching", (*java_vm)->DetachCurrentThread(java_vm));
    return NULL;
}

static void visit_from_new_thread(char *name)
{
    pthread_t thread;
    pthread_create(&thread, NULL, visit, name);
    pthread_join(thread, NULL);
}

static int on_output(FILE *stream, const char *format, va_list arguments)
{
    return vfprintf(stdout, format, arguments);
}

static void on_exit_call(int status)
{
    say("the exit hook", status);
}

static void on_abort(void)
{
    say("the abort hook", 0);
}

static void count_vms(void)
{
    JavaVM *found = NULL;
    jsize count = -1;
    JNI_GetCreatedJavaVMs(&found, 1, &count);
    say("VMs", count);
    say("and it is ours", count == 1 && found == java_vm);
}

/* The arguments are one more option, and the method that runs last. */
int main(int argc, char **argv)
{
    JNIEnv *env;
    JavaVMOption options[] = {
        {"vfprintf", (void *)on_output}, {"exit", (void *)on_exit_call}, {"abort", (void *)on_abort},
        {"-Djava.class.path=.", NULL},   {"-Xunheard-of", NULL},         {argv[1], NULL},
    };
    JavaVMInitArgs arguments = {JNI_VERSION_10, 6, options, JNI_FALSE};
    count_vms();
    say("an unknown option fails", JNI_CreateJavaVM(&java_vm, (void **)&env, &arguments) < 0);
    arguments.ignoreUnrecognized = JNI_TRUE;
    say("unless it may be ignored", JNI_CreateJavaVM(&java_vm, (void **)&env, &arguments));
    count_vms();

    JavaVM *second;
    JNIEnv *other;
    say("a second VM", JNI_CreateJavaVM(&second, (void **)&other, &arguments));
    say("GetEnv with an unknown version", (*java_vm)->GetEnv(java_vm, (void **)&other, 0x7f0000));
    call(env, "describe");
    visit_from_new_thread("visitor");
    visit_from_new_thread(NULL);

    call(env, argv[2]);
    say("destroying", (*java_vm)->DestroyJavaVM(java_vm));
    count_vms();
    say("a VM after the first fails", JNI_CreateJavaVM(&second, (void **)&other, &arguments) < 0);
    return 0;
}
