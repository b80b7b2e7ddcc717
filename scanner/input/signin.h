/* Knows a harness's sign-in by what a file holds: an issued refresh token, together with one of
 * that store's "marks", or in a file that is named as the store is. No token leaves this module. */
#ifndef TAMA_INPUT_SIGNIN_H
#define TAMA_INPUT_SIGNIN_H

#include "scanner/input/stream.h"
#include "scanner/model/catalog.h"

/* It never changes once it is built, so threads share it. */
typedef struct Recogniser Recogniser;

typedef struct {
    const Store *store; /* NULL if the file holds no sign-in */
    Str field;          /* the name of the token's field; empty if the store is encrypted */
    unsigned line;
} SignIn;

const Recogniser *recogniser_new(Arena *arena, const Catalog *catalog);

/* Whether a file's name alone is reason to look in it: it is JSON's or a store's, or says
 * that it holds a sign-in. */
bool signin_suits_name(const Recogniser *recogniser, Str name);

/* Reads as much of a file as could be a sign-in. The file is what `window` holds already, and then
 * `stream`. False if it cannot be read. */
bool signin_find(const Recogniser *recogniser, Str path, Stream *stream, Buf *window, SignIn *found,
                 Error *error);

#endif
