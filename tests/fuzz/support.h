/* What the fuzz targets share. A target's seeds, and the inputs that once broke it, are in
 * seeds/TARGET; the first byte of an input, a digit, picks one of the target's formats. */
#ifndef TAMA_TESTS_FUZZ_SUPPORT_H
#define TAMA_TESTS_FUZZ_SUPPORT_H

#include "scanner/base/str.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run, as a find, unless a promise that the code makes has held. */
void fuzz_require(bool holds, const char *promise);

/* Takes the first byte from *input, and gives a number below `count`. */
size_t fuzz_choose(Str *input, size_t count);

/* Analyses the input as a file with one of these names, and checks what is found in it. */
void fuzz_analyse(Str input, const char *const *names, size_t count);

/* A file name for each source language. A seed's first byte picks one: 0 to 9, and then a colon. */
#define FUZZ_SOURCE_NAMES                                                                          \
    "a.js", "a.ts", "a.tsx", "a.py", "a.rs", "a.go", "a.swift", "a.rb", "a.cs", "a.php", "a.ps1"

#endif
