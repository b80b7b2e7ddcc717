/* How one file's evaluation reaches the others of its project.
 *
 * A *lead* is a name whose value leads to a store: a constant, a getter, a field. Evaluating a
 * file offers its leads; evaluating another asks about them. Any other foreign name is followed
 * only when a store is handed to it, so files that never meet a store are never linked. */
#ifndef TAMA_SOURCE_LINKER_H
#define TAMA_SOURCE_LINKER_H

#include "scanner/source/syntax/tree.h"

typedef enum {
    SEEK_IMPORT, /* `module` is what the import spells, or empty for a neighbour's name */
    SEEK_METHOD, /* of a receiver whose type is unknown, or declared in several files */
} Seek;

typedef enum {
    LEAD_NAME,   /* at the top of its file */
    LEAD_MEMBER, /* of the class or the record `owner` */
    LEAD_FIELD,  /* of any instance of `owner`; with no owner, of anything */
} LeadKind;

typedef struct {
    LeadKind kind;
    Str owner, name;
    const Value *value; /* what it is or gives; may be NULL */
    const Store *store; /* set by the linker, if that value is a store's path */
    bool is_record;     /* likewise, if it only holds one among its fields */
} Lead;

typedef struct Linker Linker;
struct Linker {
    bool (*is_lead)(Linker *linker, Str name);

    /* The store that a lead is, or gives, where that is plain; or NULL. */
    const Store *(*store_of)(Linker *linker, Str name);

    /* What code elsewhere stores in "Class.field", or in a "field" of anything; or NULL. */
    const Value *(*field)(Linker *linker, Str name);

    /* The likeliest other files to define `name`, as `from` sees it. There are several where each
     * platform has its own, and where a method that is a lead is called through an interface. */
    StrList (*find)(Linker *linker, const Source *from, Seek seek, Str module, Str name);

    /* NULL if the file cannot be read. */
    const Tree *(*open)(Linker *linker, Str path);

    void (*offer)(Linker *linker, Lead lead);

    const Tree *entry; /* the file being evaluated, if it is already parsed */
};

#endif
