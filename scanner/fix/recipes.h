/* The calls of source code that a fix rewrites, and the helper that each then calls.
 *
 * A bare symlink call would fail on its second run, and removing the target first would delete
 * the store if the two were ever the same file. So a copy becomes a call of a small function that
 * is added to the file. It takes the copy's own arguments, replaces an old copy, leaves the store
 * alone, and fails as the copy did when there is no store. */
#ifndef TAMA_FIX_RECIPES_H
#define TAMA_FIX_RECIPES_H

#include "scanner/fix/rewrite.h"

typedef enum {
    FORM_COPY,    /* copy(source, target) */
    FORM_WRITE,   /* write(target, read(source)) */
    FORM_METHODS, /* target.write(source.read()) */
} Form;

struct Recipe {
    const char *languages; /* as language_name() gives them, with spaces between */
    const char *names;     /* the callee's last word */
    Form form;
    const char *labels; /* FORM_COPY: that the two arguments may have, in order */

    /* For a write: the last word of the call that reads. Where a variable holds what that gives,
     * `resolver` takes its place, and gives the store's real path instead. It fails when the read
     * would have, so the code that handles that stays right. */
    const char *readers, *resolver;
    const char *helper; /* its usual name */

    /* Indented by tabs. NAME is the helper's name, FS is the file's name for Node's fs, and what
     * stands [[in double brackets]] is only for a file with type annotations. */
    const char *definition;
};

/* NULL if the call is none that is rewritten. */
const Recipe *recipe_for(Language language, const Site *call);

#endif
