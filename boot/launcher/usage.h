/* boot/launcher/usage.h: the text of `heddle --help`. */
#pragma once

#include <stdio.h>

void usage_print(FILE *out);
