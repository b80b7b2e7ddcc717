/* What the mappings around a YAML node say about how its scripts would run. */
#ifndef TAMA_CARRIER_SCENE_H
#define TAMA_CARRIER_SCENE_H

#include "scanner/carrier/setting.h"
#include "scanner/carrier/yaml.h"

#define VARIABLE_KEYS "vars variables env environment containerEnv remoteEnv"

/* Copied on the way down the tree, so a change holds only below where it is made. */
typedef struct {
    Setting setting;
    const Setting *host; /* only in a Compose file, whose $VARIABLES come from outside it */
    Language format;     /* YAML, JSON or TOML */
    const Yaml *document;
    const Yaml *volumes; /* the nearest list of them */
    unsigned depth;
} Scene;

/* Takes in the variables, the folder and the interpreter that a mapping gives. */
void scene_enter(Scene *scene, const Yaml *mapping);

/* Makes the mounts that a mapping gives, and returns them for transfer_unmount(). */
ValueList scene_mount(Scene *scene, const Yaml *mapping);

/* Takes in what a step of a GitHub workflow has added to $GITHUB_ENV and $GITHUB_OUTPUT, for the
 * steps after it. */
void scene_take_exports(Scene *scene, const Yaml *step);

/* One scene for each item of the mapping's loop or matrix that names a store, with that item
 * defined. */
typedef VEC(Scene) SceneList;
SceneList scene_repeat(const Scene *scene, const Yaml *mapping);

/* A scalar as its tool hands it on. Any other node is unknown. */
const Value *scene_text(const Scene *scene, const Yaml *node);

/* Such a text, where no shell will read it and $NAME is still expected to work. */
const Value *scene_fill(const Scene *scene, const Value *text, Place place);

/* Adds a scalar, or each in a list however deep, to `lines`, and widens *place to take them in. */
void scene_gather(const Scene *scene, const Yaml *node, Builder *lines, Place *place);

/* Whether a mapping's `shell` says what runs its script. In Ansible it is the script. */
bool scene_names_interpreter(const Yaml *mapping, const Yaml *shell);

#endif
