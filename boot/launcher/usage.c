/* boot/launcher/usage.c: the text of `heddle --help`. The JDK's own would offer agents, and no lab tool. */
#include "boot/launcher/usage.h"

#include <string.h>

#define NAME_WIDTH 26

static void print_entry(FILE *out, const char *name, const char *help)
{
    if (strlen(name) > NAME_WIDTH) {
        fprintf(out, "  %s\n", name);
        name = "";
    }
    fprintf(out, "  %-*s  %s\n", NAME_WIDTH, name, help);
}

void usage_print(FILE *out)
{
    fputs(
        "Usage: heddle [options] <class> [arguments]\n"
        "       heddle [options] <file>.java [arguments]\n"
        "       heddle [options] -jar <file> [arguments]\n"
        "       heddle [options] -m <module>[/<class>] [arguments]\n"
        "Runs a Java program, as `java` does, on a VM that can show and test how its threads share memory.\n",
        out);

#define SECTION(title) fprintf(out, "\n%s:\n", title);
#define OPTION(spellings, help) print_entry(out, spellings, help);
#include "boot/launcher/usage.def"

    fputs("\nKeys of -Xexplore:\n", out);
#define KEY(name, value, form, help) print_entry(out, #name value, help);
#include "lab/explore/keys.def"

    fputs("\nThe exit status is 66 if a lab tool found something. `man heddle` has more.\n", out);
}
