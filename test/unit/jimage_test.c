/* test/unit/jimage_test.c: every class of the JDK is found by its name, and passes every format check. */
#include "loader/sources/jimage.h"

#include "loader/classfile/class_file.h"
#include "test/tap.h"
#include "threads/error.h"

#include <stdlib.h>

static Jimage image;
static Thread thread;
static int class_count, failure_count;

static void parse(const char *module, const char *name, void *context)
{
    Resource resource = {0};
    bool passed = jimage_read_class(&image, module, name, &resource);
    ClassFile file = {
        .bytes = {resource.data, (uint32_t)resource.size}, .expected_name = name, .checks = CHECK_ALL};
    passed = passed && class_file_parse(&thread, &file);
    class_count++;
    if (!passed && ++failure_count <= 10)
        printf("# %s: %s\n", name, error_pending(&thread) ? thread.error_message : "not found");
    error_clear(&thread);
    scratch_release(&file.scratch);
    free(resource.allocation);
}

int main(void)
{
    vm_check(metaspace_create());
    tap_ok(!jimage_open(&image, HEDDLE_JDK_HOME "/release"), "another file is refused");
    vm_check(jimage_open(&image, HEDDLE_JDK_HOME "/lib/modules"));

    jimage_each_class(&image, parse, NULL);
    tap_ok(class_count > 5000, "the image lists its classes");
    tap_equal(failure_count, 0, "each is found and accepted");

    Resource resource;
    tap_ok(!jimage_read_class(&image, "java.base", "java/lang/Absent", &resource), "a missing class");
    tap_ok(!jimage_read_class(&image, "java.sql", "java/lang/Object", &resource),
           "a class of another module");
    return tap_done();
}
