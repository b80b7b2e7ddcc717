/* The Evaluator of files that hold shell: Dockerfiles, pipelines, task runners, settings.
 *
 * A carrier knows nothing of commands. It works out the text that its tool would hand to a
 * shell, and the variables and folder that the shell would start with, and calls machine_run(). */
#ifndef TAMA_CARRIER_CARRIER_H
#define TAMA_CARRIER_CARRIER_H

#include "scanner/model/machine.h"

const Value *carrier_evaluate(Machine *machine, const Source *source, const Run *run);

/* Its parts, one to a language. */
void dockerfile_evaluate(Machine *machine, const Source *source);
void pipeline_evaluate(Machine *machine, const Source *source); /* YAML, JSON and TOML */
void makefile_evaluate(Machine *machine, const Source *source);
void package_evaluate(Machine *machine, const Source *source);
void justfile_evaluate(Machine *machine, const Source *source);
void jenkinsfile_evaluate(Machine *machine, const Source *source);
void notebook_evaluate(Machine *machine, const Source *source);
void systemd_evaluate(Machine *machine, const Source *source);

#endif
