/* The variables that Docker, Compose, Kubernetes and template engines fill in themselves, before
 * any shell sees the text. Each result is one text. */
#ifndef TAMA_CARRIER_INTERPOLATE_H
#define TAMA_CARRIER_INTERPOLATE_H

#include "scanner/carrier/setting.h"

/* Takes $NAME, ${NAME} or ${NAME:-default} from the front of *rest, which starts with a $. */
const Value *interpolate_reference(const Setting *setting, Str *rest, Place place);

/* Every such reference, with $$ as a dollar sign. */
const Value *interpolate_dollars(const Setting *setting, Str text, Place place);

/* ${{ env.NAME }}, {{ .NAME }} and $(NAME) where the setting defines NAME, which may have dots in
 * it, as matrix.os has. Any other expression in double braces becomes a hole, unless a default in
 * it names a store; any other $(...) is left for the shell. */
const Value *interpolate_templates(const Setting *setting, const Value *text, Place place);

/* The variables of VS Code and of dev containers: ${userHome}, ${env:NAME}, ${localEnv:NAME} and
 * their kin. Any other ${NAME} is left for the shell. */
const Value *interpolate_editor(const Setting *setting, Str text, Place place);

#endif
