/* "mount-by-shape": what Docker's client libraries are told to mount.
 *
 *     volumes={folder: {"bind": "/root/.codex", "mode": "ro"}}
 *     HostConfig: {Binds: [`${folder}:/root/.codex:ro`]}
 *     Mounts: []mount.Mount{{Source: folder, Target: "/root/.codex", ReadOnly: true}}
 */
#include "scanner/base/path.h"
#include "scanner/model/mount.h"
#include "scanner/source/eval/expression.h"
#include "scanner/source/guess/guess.h"

enum { DEEPEST = 3, MOST_MOUNTS = 64 };

static void mount(Interp *in, const Value *outside, const Value *inside, Tie tie)
{
    if (outside && inside && outside->trace)
        emit(in, (Effect){.kind = EFFECT_LINK,
                          .verb = S("mount"),
                          .tie = tie,
                          .source = path_at(in, outside),
                          .target = path_at(in, inside)});
}

/* The field whose name has one of the words; NULL if there is none. */
static const Value *field_called(const Value *record, const char *words)
{
    const Map *fields = &record->record->fields;
    for (size_t i = 0; i < fields->entries.len && i < MOST_MOUNTS; i++)
        if (name_has_word_of(fields->entries.items[i].key, words))
            return fields->entries.items[i].value;
    return NULL;
}

static Tie tie_of(const Value *record)
{
    const Value *flag = field_called(record, "only readonly"), *mode = field_called(record, "mode");
    Str said;
    bool is_read_only = (flag && truth_of(flag) == TRUTH_YES) ||
                        (mode && value_is_known(mode, &said) && name_has_word(said, S("ro")));
    return is_read_only ? TIE_READ_ONLY_MOUNT : TIE_MOUNT;
}

static void mount_each(Interp *in, const Value *mounts, unsigned depth)
{
    VALUE_EACH (item, depth < DEEPEST && machine_spend(in->machine, 1) ? mounts : NULL) {
        Mount given = mount_read(item->kind == VALUE_TEXT ? item->text : S(""));
        if (given.outside.len && path_is_absolute(given.inside))
            mount(in, value_text(in->arena, given.outside, item->trace),
                  value_text(in->arena, given.inside, NULL), given.tie);
        for (size_t i = 0; item->kind == VALUE_LIST && i < item->list->len && i < MOST_MOUNTS; i++)
            mount_each(in, item->list->items[i], depth + 1);
        if (item->kind == VALUE_RECORD)
            mount(in, field_called(item, "source"), field_called(item, "target"), tie_of(item));
    }
}

static void search(Interp *in, Str label, const Value *value, unsigned depth)
{
    if (str_in(label, "volumes binds mounts Binds Mounts")) {
        mount_each(in, value, 0);
        return;
    }
    const Map *fields = value && value->kind == VALUE_RECORD ? &value->record->fields : NULL;
    for (size_t i = 0; fields && depth < DEEPEST - 1 && i < fields->entries.len && i < MOST_MOUNTS;
         i++)
        search(in, fields->entries.items[i].key, fields->entries.items[i].value, depth + 1);
}

void guess_mounts(Interp *in, const Invocation *call)
{
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        if ((argument.label.len || argument.value->kind == VALUE_RECORD) &&
            name_has_word_of(call->name, "run create container"))
            search(in, argument.label, argument.value, 0);
    }
}

/* A record does not keep a key that is partly unknown, so this form is read as it is made. */
void guess_volumes(Interp *in, Scope *scope, const Node *record)
{
    NODE_EACH (entry, record->a) {
        const Node *how = entry->kind == NODE_PAIR && entry->a ? entry->b : NULL;
        bool binds = false;
        NODE_EACH (field, how && how->kind == NODE_RECORD ? how->a : NULL)
            binds |= str_is(field->text, "bind") || (field->a && str_is(field->a->text, "bind"));
        const Value *fields = binds ? evaluate(in, scope, how) : NULL;
        if (fields && fields->kind == VALUE_RECORD)
            mount(in, evaluate(in, scope, entry->a), field_called(fields, "bind"), tie_of(fields));
    }
}
