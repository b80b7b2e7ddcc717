/* What is particular to PowerShell's cmdlets: paths with wildcards and filters, and running things
 * by name. */
#include "scanner/base/path.h"
#include "scanner/source/eval/compare.h"
#include "scanner/source/library/library.h"

static bool is_switched_on(const Invocation *call, Str label)
{
    const Value *value = argument_labelled(call, label);
    return value && truth_of(value) != TRUTH_NO;
}

static bool passes_filters(Interp *in, const Invocation *call, const Value *path)
{
    const Value *name = value_map(in->arena, path, name_of);
    const Value *left_out = option_of(in, call, DOES_EXCLUDE_LABEL);
    const Value *only = option_of(in, call, DOES_INCLUDE_LABEL);
    return !(left_out && test_text(in, TEST_GLOB, name, left_out) == TRUTH_YES) &&
           !(only && test_text(in, TEST_GLOB, name, only) == TRUTH_NO);
}

static bool has_wildcard(Str path)
{
    return !world_holds_bytes(path) && (str_contains(path, S("*")) || str_contains(path, S("?")));
}

/* The known files that the pattern matches, and some other one. Windows hides no dot files. */
static const Value *matches_of(Interp *in, const Invocation *call, const Value *pattern,
                               bool keeps_pattern)
{
    Str folder = path_dir(pattern->text);
    bool takes_all = str_in(path_base(pattern->text), "* *.*") && !has_wildcard(folder);
    const Value *found =
        takes_all ? value_join_path(in->machine, value_text(in->arena, folder, pattern->trace),
                                    value_unknown())
                  : value_unknown();
    bool may_match = pattern->trace || in->machine->host || (in->cwd && in->cwd->trace);
    ValueList matches = may_match ? world_glob(in->machine, in->cwd, pattern, 0) : (ValueList){0};
    /* The pattern itself says what an unknown folder gives to a copy's target. */
    if (matches.len == 0 && keeps_pattern)
        return takes_all ? value_either(in->machine, pattern,
                                        value_text(in->arena, folder, pattern->trace))
                         : pattern;
    for (size_t i = 0; i < matches.len; i++)
        if (passes_filters(in, call, matches.items[i]))
            found = value_either(in->machine, found,
                                 value_through(in->arena, matches.items[i], in->place, NULL));
    return found;
}

const Value *paths_matched(Interp *in, const Invocation *call, const Value *paths)
{
    const Value *found = NULL;
    ValueList items = items_or_itself(in, paths);
    for (size_t i = 0; i < items.len; i++)
        VALUE_EACH (path, as_text(in, items.items[i]))
            found =
                value_either(in->machine, found,
                             has_wildcard(path->text) ? matches_of(in, call, path, true) : path);
    return found ? found : value_unknown();
}

/* Get-ChildItem gives any one item: of a folder, of a pattern, or the file that it is given.
 * .NET's GetFiles gives them as a list. */
const Value *do_children(Interp *in, const Operands *op)
{
    const Invocation *call = op->call;
    const Object *depth =
        call->arguments.len
            ? object_of(call->arguments.items[call->arguments.len - 1].value, OBJECT_SYMBOL)
            : NULL;
    Str below = is_switched_on(call, S("Recurse")) ||
                        (depth && str_is(depth->symbol->name, "AllDirectories"))
                    ? S("**/*")
                    : S("*");
    const Value *folders = op->from ? op->from : value_text(in->arena, S("."), NULL);
    const Value *found = value_unknown();
    ValueList items = items_or_itself(in, folders);
    for (size_t i = 0; i < items.len; i++) {
        VALUE_EACH (path, as_text(in, items.items[i])) {
            bool is_folder = !has_wildcard(path->text) && !world_store_at(in->machine, path);
            const Value *pattern =
                is_folder ? value_join_path(in->machine, path, value_text(in->arena, below, NULL))
                          : path;
            found = value_either(in->machine, found,
                                 has_wildcard(pattern->text) ? matches_of(in, call, pattern, false)
                                                             : path);
        }
    }
    const Value *kept = value_unknown();
    VALUE_EACH (path, found) {
        bool is_file = path->trace && world_store_at(in->machine, path);
        if (!is_switched_on(call, is_file ? S("Directory") : S("File")) &&
            !(is_file && name_has_word(call->name, S("directories"))) &&
            !(op->with &&
              test_text(in, TEST_GLOB, value_map(in->arena, path, name_of), op->with) == TRUTH_NO))
            kept = value_either(in->machine, kept, path);
    }
    if (has_trait(op, CALL_NEW))
        return value_list(in->arena, items_or_itself(in, kept));
    return is_switched_on(call, S("Name")) ? value_map(in->arena, kept, name_of) : kept;
}

/* & $what arguments: a script block, a cmdlet or a function by its name, or a program. */
const Value *do_invoke(Interp *in, const Operands *op)
{
    if (!op->from)
        return NULL;
    Invocation call = *op->call;
    call.arguments = arguments_after(call.arguments, 1);
    if (object_of(value_alternative(op->from, 0), OBJECT_FUNCTION))
        return call_value(in, op->from, &call);
    const Binding *own = value_is_known(op->from, &call.name)
                             ? map_get(&call.scope->module->scope->names, call.name)
                             : NULL;
    if (own && object_of(own->value, OBJECT_FUNCTION))
        return call_value(in, own->value, &call);
    return run_arguments(in, op->call, false);
}

/* Invoke-Expression runs a text of the caller's own language. */
const Value *do_evaluate(Interp *in, const Operands *op)
{
    if (!op->from || (!op->from->trace && !in->machine->host))
        return NULL;
    in->counts.kept++;
    return machine_run(in->machine,
                       &(Run){.language = op->call->scope->module->tree->source->language,
                              .place = in->place,
                              .verb = verb_of(op->call),
                              .text = as_text(in, op->from),
                              .cwd = in->cwd});
}

static void announce_word(Interp *in, const Invocation *call, Argument argument, const Value *word)
{
    Str written = argument.node ? place_text(place_of(call->scope, argument.node)) : S("");
    machine_emit(in->machine, &(Effect){EFFECT_REACH, .place = in->place, .source = word,
                                        .target = path_at(in, word), .remote = in->run->remote,
                                        .written = written});
}

void announce_cmdlet(Interp *in, const Invocation *call)
{
    Effect command = {EFFECT_COMMAND, .place = in->place, .verb = verb_of(call), .target = in->cwd,
                      .remote = in->run->remote};
    VEC_PUSH(in->arena, &command.argv, value_text(in->arena, call->name, NULL));
    for (size_t i = 0; i < call->arguments.len; i++) {
        Argument argument = call->arguments.items[i];
        if (str_is(argument.label, "InputObject")) {
            command.source = as_text(in, argument.value);
            continue;
        }
        if (argument.label.len)
            VEC_PUSH(in->arena, &command.argv,
                     value_text(in->arena, str_concat(in->arena, S("-"), argument.label), NULL));
        bool is_word =
            truth_of(argument.value) == TRUTH_MAYBE && !object_of(argument.value, OBJECT_FUNCTION);
        ValueList words = is_word ? items_or_itself(in, argument.value) : (ValueList){0};
        for (size_t j = 0; j < words.len; j++) {
            VEC_PUSH(in->arena, &command.argv, as_text(in, words.items[j]));
            announce_word(in, call, argument, as_text(in, words.items[j]));
        }
    }
    machine_emit(in->machine, &command);
}
