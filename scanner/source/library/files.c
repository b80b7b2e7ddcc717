/* The calls that copy, link, open and read files. */
#include "scanner/base/glob.h"
#include "scanner/base/path.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/library/library.h"

const Value *path_at(Interp *in, const Value *value)
{
    return value ? world_path(in->machine, in->cwd, as_text(in, value)) : NULL;
}

/* Swift names the service in a dictionary, under a key that is no literal. */
static const Value *service_in(Interp *in, const Value *query)
{
    const Value *service = NULL;
    VALUE_EACH (item, query) {
        const Map *fields = item->kind == VALUE_RECORD ? &item->record->fields : NULL;
        for (size_t i = 0; fields && i < fields->entries.len; i++) {
            const Value *field = fields->entries.items[i].value;
            if (field->trace && !world_bytes_in(in->machine, field))
                service = value_either(in->machine, service, field);
        }
    }
    return as_text(in, service ? service : query);
}

const Value *operand_path(Interp *in, const Operands *op, const Value *value)
{
    return has_trait(op, CALL_KEYCHAIN)
               ? world_keychain_item(in->machine, service_in(in, value), in->place)
               : path_at(in, value);
}

const Value *do_item(Interp *in, const Operands *op)
{
    return op->from ? world_keychain_item(in->machine, as_text(in, op->from), in->place) : NULL;
}

/* A copy's filter, asked about each folder on the way down to a store and then about the store. */
typedef struct {
    Filter filter;
    Interp *in;
    Scope *scope;
    const Value *left_out; /* globs; may be NULL, as may the next two */
    const Value *only;
    const Value *function;
    bool answers_names; /* the function is given a folder and its names, and says which to ignore */
    const Step *trace;
} CodeFilter;

static Truth matches_globs(const CodeFilter *f, const Value *name, const Value *globs)
{
    const Value *anywhere = concat(f->in, value_text(f->in->arena, S("any/"), NULL), name);
    return truth_or(test_text(f->in, TEST_GLOB, name, globs),
                    test_text(f->in, TEST_GLOB, anywhere, globs));
}

static bool lets_through(const CodeFilter *f, Str path)
{
    Interp *in = f->in;
    const Value *name = value_text(in->arena, path_base(path), f->trace);
    if (f->left_out && matches_globs(f, name, f->left_out) == TRUTH_YES)
        return false;
    if (!object_of(f->function, OBJECT_FUNCTION))
        return true;
    if (!f->answers_names) {
        const Value *answer =
            call_back(in, f->scope, f->function, value_text(in->arena, path, f->trace), NULL);
        return truth_of(answer) != TRUTH_NO && !object_of(answer, OBJECT_NIL);
    }
    ValueList names = {0};
    VEC_PUSH(in->arena, &names, name);
    const Value *ignored =
        call_back(in, f->scope, f->function, value_text(in->arena, path_dir(path), f->trace),
                  value_list(in->arena, names));
    return test_membership(in, ignored, name) != TRUTH_YES;
}

static bool keeps(const Filter *filter, Str root, Str path)
{
    const CodeFilter *f = (const CodeFilter *)filter;
    bool is_chosen = !f->only || path.len == root.len;
    for (; path.len > root.len; path = path_dir(path)) {
        if (!lets_through(f, path))
            return false;
        is_chosen =
            is_chosen || matches_globs(f, value_text(f->in->arena, path_base(path), f->trace),
                                       f->only) != TRUTH_NO;
    }
    return is_chosen;
}

static CodeFilter filter_of(Interp *in, const Invocation *call, const Value *with,
                            const Value *source)
{
    const Object *patterns = object_of(with, OBJECT_PATTERNS);
    const Value *only = option_of(in, call, DOES_INCLUDE_LABEL);
    return (CodeFilter){
        .filter = {keeps},
        .in = in,
        .scope = call->scope,
        .left_out = patterns ? patterns->value : option_of(in, call, DOES_EXCLUDE_LABEL),
        .only = only && (only->kind == VALUE_LIST ? only->list->len
                                                  : dialect_in(call->scope)->loops_over_scalars)
                    ? only
                    : NULL,
        .function = with,
        .trace = source->trace,
    };
}

void emit_filtered_copy(Interp *in, const Invocation *call, Effect copy)
{
    const Value *ignore = argument_labelled(call, S("ignore"));
    CodeFilter filter =
        filter_of(in, call, ignore ? ignore : argument_labelled(call, S("filter")), copy.source);
    filter.answers_names = ignore != NULL;
    copy.filter = &filter.filter;
    emit(in, copy);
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

static bool follows_links(const Operands *op)
{
    const Value *keeps_links = argument_labelled(op->call, S("symlinks"));
    return has_trait(op, CALL_FOLLOWS)
               ? !keeps_links || truth_of(keeps_links) != TRUTH_YES
               : truth_of(argument_labelled(op->call, S("dereference"))) == TRUTH_YES;
}

static void copy_links_below(Interp *in, const Operands *op, const Value *folders)
{
    VALUE_EACH (folder, op->with ? NULL : folders) {
        ValueList links = world_links_below(in->machine, folder);
        for (size_t i = 0; i < links.len; i++)
            emit(in, (Effect){.verb = verb_of(op->call),
                              .kind = EFFECT_COPY,
                              .source = links.items[i],
                              .recursive = true});
    }
}

const Value *do_copy(Interp *in, const Operands *op)
{
    bool wants_target = op->rule->to.position && !op->rule->from.is_receiver;
    if (!op->from || (wants_target && !op->to) ||
        (op->rule->from.is_receiver && op->call->arguments.len == 0))
        return NULL;
    if (op->rule->from.is_receiver && (is_bytes(op->from) || world_is_some_content(op->from)))
        return NULL; /* it is an open file, and no path */
    if (copies_nothing(in, op))
        return value_unknown();
    const Value *source =
        path_at(in, op->from->kind == VALUE_LIST ? any_item(in, op->from) : op->from);
    if (op->rule->on == ON_ARCHIVE && world_bytes_in(in->machine, source))
        return NULL;
    CodeFilter filter = filter_of(in, op->call, op->with, source);
    filter.answers_names = has_trait(op, CALL_IGNORES);
    emit(in, (Effect){
                 .verb = verb_of(op->call),
                 .kind = EFFECT_COPY,
                 .source = source,
                 .target = path_at(in, op->to),
                 .recursive = op->rule->does == DOES_COPY_TREE,
                 .filter = op->with || filter.left_out || filter.only ? &filter.filter : NULL,
             });
    if (follows_links(op))
        copy_links_below(in, op, source);
    if (callback_of(op->call) && callback_of(op->call) != op->with)
        call_back(in, op->call->scope, callback_of(op->call), NULL, NULL);
    return op->rule->on == ON_ARCHIVE ? op->call->self : value_unknown();
}

/* Only its name says what an archive holds. One whose path is unknown also goes by its function's
 * name. */
const Value *do_unpack(Interp *in, const Operands *op)
{
    const Object *archive = object_of(op->from, OBJECT_ARCHIVE);
    const Value *source = path_at(in, archive ? archive->value : op->from);
    if (!source)
        return NULL;
    if (value_is_unknown(source) && in->machine->frame)
        source = value_either(in->machine, source,
                              value_hole(in->arena, HOLE_UNKNOWN, in->machine->frame->name));
    const Value *target = op->to ? as_text(in, op->to) : value_text(in->arena, S("."), NULL);
    if (op->with)
        target = value_join_path(in->machine, target, as_text(in, op->with));
    emit(in, (Effect){.verb = verb_of(op->call),
                      .kind = EFFECT_COPY,
                      .source = source,
                      .target = value_traced(in->arena, path_at(in, target), source->trace),
                      .recursive = true,
                      .taken_from = FROM_ARCHIVE});
    return value_unknown();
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
    if (kind == EFFECT_MOVE)
        rename_yielded(in, target);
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
    if (!op->from || (op->rule->from.is_receiver && op->rule->on != ON_ARCHIVE &&
                      is_handed_a_store(in, op->call)))
        return NULL;
    /* What is opened for reading is already its bytes. */
    const Value *bytes = world_bytes_in(in->machine, op->from);
    if (!bytes && (op->rule->from.is_receiver || op->from->kind == VALUE_TEXT) &&
        is_a_response(in, op->from))
        return NULL;
    bytes = bytes ? bytes : world_read(in->machine, operand_path(in, op, op->from), in->place);
    return op->rule->to.position ? fill_variable(in, op, bytes) : hand_over(in, op, bytes);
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
