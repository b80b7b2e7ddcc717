/* A sign-in without its refresh token spends nothing, so handing one on is no copy. Code takes the
 * token out of a parsed store in place, or builds a record that leaves it out:
 *
 *     del login["tokens"]["refresh_token"]
 *     const safe = {...login.claudeAiOauth, refreshToken: undefined}
 */
#include "scanner/source/eval/strip.h"

#include "scanner/source/eval/call.h"
#include "scanner/source/library/methods.h"

static bool is_blank(const Value *value)
{
    return object_of(value, OBJECT_NIL) || value_is_known(value, NULL);
}

void strip_on_assignment(Interp *in, const Value *object, Str field, const Value *value)
{
    if (object->trace && is_blank(value) && world_holds_every_token(in->machine, object, field))
        world_strip(in->machine, object, in->place);
}

/* pop("refresh_token") and its kin, which give the token that they take out. */
const Value *strip_by_call(Interp *in, const Invocation *call)
{
    Str field;
    bool strips = is_bytes(call->self) && value_is_known(argument_at(call, 0), &field) &&
                  world_holds_every_token(in->machine, call->self, field);
    return strips ? world_strip(in->machine, call->self, in->place) : NULL;
}

/* Whether the entry blanks the token, or is a record that does. */
static bool blanks_token(Interp *in, const Value *bytes, Str field, const Value *value)
{
    const Map *fields = is_plain_record(value) ? &value->record->fields : NULL;
    for (size_t i = 0; fields && i < fields->entries.len; i++) {
        MapEntry inner = fields->entries.items[i];
        if (is_blank(inner.value) && world_holds_every_token(in->machine, bytes, inner.key))
            return world_field(in->machine, bytes, field);
    }
    return is_blank(value) && world_holds_every_token(in->machine, bytes, field);
}

void strip_overridden(Interp *in, ArgumentList entries)
{
    for (size_t i = 0; i < entries.len; i++) {
        Argument *spread = &entries.items[i];
        if (!spread->node || spread->node->kind != NODE_SPREAD || !is_bytes(spread->value))
            continue;
        for (size_t j = i + 1; j < entries.len && machine_spend(in->machine, 1); j++)
            if (blanks_token(in, spread->value, entries.items[j].label, entries.items[j].value))
                spread->value = value_unknown();
    }
}
