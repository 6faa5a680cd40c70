/* loader/sources/jar.h: reading jars on the boot class path. The library reads all other jars itself. */
#pragma once

#include "loader/sources/mapped_file.h"

/* Any number of threads may read an open jar. */
typedef struct Jar {
    MappedFile file;
    uint64_t prefix;   /* Bytes before the archive, such as a shell script. */
    uint64_t *records; /* A hash table of the positions of central directory records, each plus one. */
    size_t mask;
} Jar;

/* Indexes `file`, which stays the caller's. Returns false if it is no ZIP archive, or a damaged one. */
bool jar_open(Jar *jar, MappedFile file);
void jar_close(Jar *jar);

/* Returns false if the entry is missing or damaged. */
bool jar_read(const Jar *jar, const char *name, Resource *resource);
