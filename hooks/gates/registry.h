/* The registry: the gates that a bare `tama hook` runs. */
#ifndef TAMA_HOOKS_GATES_REGISTRY_H
#define TAMA_HOOKS_GATES_REGISTRY_H

#include "hooks/gates/declaration.h"

typedef struct {
    Str path;
    bool exists;
    VEC(Declaration) declared; /* cheapest first */
    StrList removed;           /* by the user, so that `tama install` leaves them out */
} Registry;

/* A missing registry is no error. To change it, hold lock_settings() across both. */
bool registry_load(Arena *arena, Registry *registry, Error *error);
bool registry_save(Arena *arena, const Registry *registry, Error *error);

/* The gates to run: those named, whether or not they are declared, or with no names every declared
 * one. Then a missing registry is an error, since a dead guard must not be silent; but see
 * config_has_defaults(). */
bool registry_choose(Arena *arena, StrList names, Registry *registry, Error *error);

/* NULL if the gate is not declared. */
const Declaration *registry_find(const Registry *registry, Str name);

/* These change only the registry in memory. A gate's new declaration replaces its old one. */
void registry_declare(Arena *arena, Registry *registry, Declaration declaration);
void registry_remove(Arena *arena, Registry *registry, Str name);

#endif
