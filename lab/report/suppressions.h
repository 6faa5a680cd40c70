/* lab/report/suppressions.h: -Xsuppress, a file of findings that the user already knows about. */
#pragma once

#include "lab/report/report.h"

/* Adds a file's rules. Returns false with the reason, and the line, in `problem`. Call it during start-up. */
bool suppressions_read(const char *path, Text *problem);

bool finding_is_suppressed(const Finding *finding);
