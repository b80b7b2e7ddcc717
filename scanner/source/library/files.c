/* The calls that copy, link, open and read files. */
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/library/library.h"

const Value *path_at(Interp *in, const Value *value)
{
    return value ? world_path(in->machine, in->cwd, as_text(in, value)) : NULL;
}

/* A copy's filter, asked about each folder on the way down to a store and then about the store. */
typedef struct {
    Filter filter;
    Interp *in;
    const Operands *op;
    const Step *trace;
} CodeFilter;

static bool lets_through(const CodeFilter *f, Str path)
{
    Interp *in = f->in;
    Scope *scope = f->op->call->scope;
    const Value *name = value_text(in->arena, path_base(path), f->trace);
    const Object *patterns = object_of(f->op->with, OBJECT_PATTERNS);
    if (patterns)
        return test_text(in, TEST_GLOB, name, patterns->value) != TRUTH_YES;
    if (!object_of(f->op->with, OBJECT_FUNCTION))
        return true;
    if (!has_trait(f->op, CALL_IGNORES)) {
        const Value *answer =
            call_back(in, scope, f->op->with, value_text(in->arena, path, f->trace), NULL);
        return truth_of(answer) != TRUTH_NO && !object_of(answer, OBJECT_NIL);
    }
    /* This kind is given a folder and its names, and answers with those to leave out. */
    ValueList names = {0};
    VEC_PUSH(in->arena, &names, name);
    const Value *ignored =
        call_back(in, scope, f->op->with, value_text(in->arena, path_dir(path), f->trace),
                  value_list(in->arena, names));
    return test_membership(in, ignored, name) != TRUTH_YES;
}

static bool keeps(const Filter *filter, Str root, Str path)
{
    for (; path.len > root.len; path = path_dir(path))
        if (!lets_through((const CodeFilter *)filter, path))
            return false;
    return true;
}

/* Options that turn a copy into something else: a rehearsal, an empty folder, a tree of links. */
static bool copies_nothing(Interp *in, const Operands *op)
{
    const Object *how = object_of(argument_labelled(op->call, S("copy_function")), OBJECT_SYMBOL);
    bool stays_shallow = truth_of(argument_labelled(op->call, S("recursive"))) == TRUTH_NO;
    return truth_of(argument_labelled(op->call, S("noop"))) == TRUTH_YES ||
           (how && str_ends(how->symbol->name, S("link"))) ||
           (stays_shallow && !world_store_at(in->machine, path_at(in, op->from)));
}

const Value *do_copy(Interp *in, const Operands *op)
{
    bool wants_target = op->rule->to.position && !op->rule->from.is_receiver;
    if (!op->from || (wants_target && !op->to) ||
        (op->rule->from.is_receiver && op->call->arguments.len == 0))
        return NULL;
    if (copies_nothing(in, op))
        return value_unknown();
    const Value *source =
        path_at(in, op->from->kind == VALUE_LIST ? any_item(in, op->from) : op->from);
    if (op->rule->on == ON_ARCHIVE && world_bytes_in(in->machine, source))
        return NULL;
    CodeFilter filter = {{keeps}, in, op, source->trace};
    emit(in, (Effect){
                 .verb = verb_of(op->call),
                 .kind = EFFECT_COPY,
                 .source = source,
                 .target = path_at(in, op->to),
                 .recursive = op->rule->does == DOES_COPY_TREE,
                 .filter = op->with ? &filter.filter : NULL,
             });
    if (callback_of(op->call) && callback_of(op->call) != op->with)
        call_back(in, op->call->scope, callback_of(op->call), NULL, NULL);
    return op->rule->on == ON_ARCHIVE ? op->call->self : value_unknown();
}

const Value *do_patterns(Interp *in, const Operands *op)
{
    ValueList patterns = {0};
    for (size_t i = 0; i < op->call->arguments.len; i++)
        VEC_PUSH(in->arena, &patterns, op->call->arguments.items[i].value);
    return object_new(in,
                      (Object){.kind = OBJECT_PATTERNS, .value = value_list(in->arena, patterns)});
}

/* A context manager runs whole before its block does. A draft that it has handed out, and now
 * renames, stands for the file that it becomes. */
static void rename_yielded(Interp *in, const Value *target)
{
    ValueList yielded = in->activation->yielded;
    if (yielded.len == 1 && object_of(yielded.items[0], OBJECT_WRITER))
        yielded.items[0] = object_new(in, (Object){.kind = OBJECT_WRITER, .value = target});
}

const Value *do_link(Interp *in, const Operands *op)
{
    /* A text's replace(old, new) is no Path's replace(target). */
    if (!op->from || !op->to || (op->rule->from.is_receiver && op->call->arguments.len > 1))
        return NULL;
    EffectKind kind = op->rule->does == DOES_MOVE ? EFFECT_MOVE : EFFECT_LINK;
    Tie tie = op->rule->does == DOES_HARD_LINK ? TIE_HARD : TIE_SYMBOLIC;
    const Value *source = path_at(in, op->from), *target = path_at(in, op->to);
    if (kind == EFFECT_MOVE) {
        note_blind_write(in, world_written(in->machine, source), target);
        rename_yielded(in, target);
    }
    emit(in, (Effect){.verb = verb_of(op->call),
                      .kind = kind,
                      .source = source,
                      .target = target,
                      .tie = tie});
    return value_unknown();
}

const Value *hand_over(Interp *in, const Operands *op, const Value *result)
{
    const Value *callback = callback_of(op->call);
    if (!callback)
        return result;
    Scope *scope = op->call->scope;
    return dialect_in(scope)->callbacks_take_errors
               ? call_back(in, scope, callback, nil_value(), result)
               : call_back(in, scope, callback, result, NULL);
}

const Value *do_input(Interp *in, const Operands *op)
{
    (void)op;
    return in->run->input;
}

const Value *do_read(Interp *in, const Operands *op)
{
    Str file;
    if (value_is_known(op->from, &file) && str_in(file, "0 /dev/stdin"))
        return do_input(in, op);
    /* In Store.read(path), the receiver is no file. */
    if (!op->from || (op->rule->from.is_receiver && is_handed_a_store(in, op->call)))
        return NULL;
    /* What is opened for reading is already its bytes. */
    const Value *bytes = world_bytes_in(in->machine, op->from);
    return hand_over(in, op,
                     bytes ? bytes : world_read(in->machine, path_at(in, op->from), in->place));
}

static const Value *handle_for(Interp *in, ObjectKind kind, const Value *path)
{
    return object_new(in,
                      (Object){.kind = kind, .value = path ? path_at(in, path) : value_unknown()});
}

const Value *do_create(Interp *in, const Operands *op)
{
    if (op->rule->to.labels.len && !op->to)
        return NULL;
    return hand_over(
        in, op,
        handle_for(in, op->rule->does == DOES_ARCHIVE ? OBJECT_ARCHIVE : OBJECT_WRITER, op->to));
}

/* A mode is a string of letters, a set of flags, or a builder that has been told to write. */
static Truth mode_writes(Interp *in, const Operands *op, const Value *mode)
{
    Str letters;
    const Object *flag = object_of(mode, OBJECT_SYMBOL);
    if (value_is_known(mode, &letters))
        return str_find_byte(S("wax"), str_at(letters, 0)) != NOT_FOUND ? TRUTH_YES : TRUTH_NO;
    if (flag && flag->symbol->is_free)
        return is_declared_as(in, op->call->scope, flag->symbol->name, DOES_WRITE_FLAG) ? TRUTH_YES
                                                                                        : TRUTH_NO;
    Truth writes = flag || mode->kind == VALUE_TEXT ? TRUTH_MAYBE : TRUTH_NO;
    const Map *settings = mode->kind == VALUE_RECORD ? &mode->record->fields : NULL;
    for (size_t i = 0; settings && i < settings->entries.len; i++)
        if (is_declared_as(in, op->call->scope, settings->entries.items[i].key, DOES_WRITE_FLAG))
            writes = truth_or(writes, truth_of(settings->entries.items[i].value));
    return writes;
}

/* With an unknown mode, the file may be open for either. */
const Value *do_open(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    if (object_of(op->from, OBJECT_WRITER))
        return op->from;
    Truth writes = TRUTH_NO;
    VALUE_EACH (mode, op->with)
        writes = truth_or(writes, mode_writes(in, op, mode));
    const Value *writer =
        writes == TRUTH_NO ? NULL : hand_over(in, op, handle_for(in, OBJECT_WRITER, op->from));
    return writes == TRUTH_YES ? writer : value_either(in->machine, writer, do_read(in, op));
}
