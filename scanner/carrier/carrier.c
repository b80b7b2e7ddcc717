#include "scanner/carrier/carrier.h"

const Value *carrier_evaluate(Machine *machine, const Source *source, const Run *run)
{
    static void (*const evaluators[LANGUAGE_COUNT])(Machine *, const Source *) = {
        [LANGUAGE_DOCKERFILE] = dockerfile_evaluate, [LANGUAGE_YAML] = pipeline_evaluate,
        [LANGUAGE_MAKE] = makefile_evaluate,         [LANGUAGE_PACKAGE_JSON] = package_evaluate,
        [LANGUAGE_JSON] = pipeline_evaluate,         [LANGUAGE_TOML] = pipeline_evaluate,
        [LANGUAGE_JUST] = justfile_evaluate,         [LANGUAGE_JENKINSFILE] = jenkinsfile_evaluate,
        [LANGUAGE_NOTEBOOK] = notebook_evaluate,     [LANGUAGE_SYSTEMD] = systemd_evaluate,
    };
    (void)run;
    evaluators[source->language](machine, source);
    return value_unknown();
}
