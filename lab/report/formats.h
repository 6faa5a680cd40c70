/* lab/report/formats.h: one finding in each form of report. No GC. */
#pragma once

#include "lab/report/report.h"

/* For people, as UTF-8. */
void finding_print_text(Text *out, const Finding *finding, bool colour);

/* An element of the JSON report's "findings". */
void finding_print_json(Text *out, const Finding *finding);

/* An element of a SARIF run's "results". */
void finding_print_sarif(Text *out, const Finding *finding);

/* Whole documents, around elements that are separated by commas. So are `members`, each after one. */
void report_print_json(Text *out, const char *findings, const char *members);
void report_print_sarif(Text *out, const char *results);
