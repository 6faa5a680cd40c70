/* natives/diagnostics/histogram.h: how much of the reachable heap each class takes. */
#pragma once

#include "core/text.h"

/* Appends the table of `jmap -histo`. May GC. */
void class_histogram(Thread *self, Text *out, bool collect_first);
