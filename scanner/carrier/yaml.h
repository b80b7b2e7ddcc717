/* YAML as a tree whose scalars know their places. This is the one module that uses libyaml.
 * JSON and TOML are read into the same tree. */
#ifndef TAMA_CARRIER_YAML_H
#define TAMA_CARRIER_YAML_H

#include "scanner/model/machine.h"

typedef enum { YAML_SCALAR, YAML_SEQUENCE, YAML_MAPPING } YamlKind;

/* An alias is the node that it names, so a node may have several parents, but is never its own
 * ancestor. A walk must spend steps: a small file can hold a huge tree. */
typedef struct Yaml Yaml;
struct Yaml {
    YamlKind kind;
    Str text;    /* SCALAR, decoded */
    Place place; /* SCALAR, as written */
    Map fields;  /* MAPPING: of const Yaml *, merge keys applied */
    /* SEQUENCE; and for a MAPPING, one small mapping for each repeat of a key, as the branches
     * of a template leave them. */
    VEC(const Yaml *) items;
};

/* The documents in that part of a source, as a sequence; NULL if it is not well-formed. */
const Yaml *yaml_read(Machine *machine, Place place);

/* For a source that is not well-formed, such as a template: what its indentation suggests. */
const Yaml *yaml_read_outline(Machine *machine, const Source *source);

/* The documents of a whole source, as a sequence. Both go on after an error. */
const Yaml *json_tree_read(Machine *machine, const Source *source);
const Yaml *toml_tree_read(Machine *machine, const Source *source);

Yaml *yaml_new(Arena *arena, YamlKind kind);
void yaml_put(Arena *arena, Yaml *mapping, Str key, const Yaml *value);

/* The value of the first of the space-separated keys that is there. These accept NULL and any
 * kind of node, so that they chain. */
const Yaml *yaml_get(const Yaml *mapping, const char *keys);

static inline bool yaml_is(const Yaml *node, YamlKind kind)
{
    return node && node->kind == kind;
}

#endif
