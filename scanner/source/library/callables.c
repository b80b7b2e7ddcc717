/* The calls that are handed a function, to call it now or later. */
#include "scanner/source/library/library.h"

/* Those that follow the function; and, as a thread has them, those listed as `args`. */
static ArgumentList arguments_for(Interp *in, const Operands *op)
{
    if (!op->with)
        return arguments_after(op->call->arguments, op->rule->to.position - 1);
    ArgumentList arguments = {0};
    ValueList items = items_of(in, op->with);
    for (size_t i = 0; i < items.len; i++)
        VEC_PUSH(in->arena, &arguments, (Argument){.value = items.items[i]});
    return arguments;
}

static bool is_callable(const Value *value)
{
    return object_of(value, OBJECT_FUNCTION) || object_of(value, OBJECT_SYMBOL) ||
           object_of(value, OBJECT_PARTIAL);
}

const Value *do_call(Interp *in, const Operands *op)
{
    Invocation call = {.scope = op->call->scope, .arguments = arguments_for(in, op)};
    return is_callable(op->from) ? call_value(in, op->from, &call) : NULL;
}

const Value *do_partial(Interp *in, const Operands *op)
{
    if (!is_callable(op->from))
        return NULL;
    ArgumentList *bound = NEW(in->arena, ArgumentList);
    *bound = arguments_for(in, op);
    return object_new(in, (Object){.kind = OBJECT_PARTIAL, .value = op->from, .bound = bound});
}

const Value *call_partial(Interp *in, const Object *partial, const Invocation *call)
{
    Invocation whole = {.scope = call->scope};
    /* Labelled arguments go last, as they would have been written. */
    const ArgumentList *parts[] = {partial->bound, &call->arguments};
    for (int labelled = 0; labelled <= 1; labelled++)
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            for (size_t i = 0; i < parts[part]->len && machine_spend(in->machine, 1); i++)
                if ((parts[part]->items[i].label.len > 0) == labelled)
                    VEC_PUSH(in->arena, &whole.arguments, parts[part]->items[i]);
    return call_value(in, partial->value, &whole);
}

/* A promise is whatever its function hands to `resolve`. */
const Value *do_promise(Interp *in, const Operands *op)
{
    if (!object_of(op->from, OBJECT_FUNCTION))
        return NULL;
    const Value *results = value_list(in->arena, (ValueList){0});
    call_back(in, op->call->scope, op->from,
              object_new(in, (Object){.kind = OBJECT_RESOLVER, .value = results}), NULL);
    return any_item(in, results);
}

/* RSpec's let(:name) { value } */
const Value *do_define(Interp *in, const Operands *op)
{
    Str name;
    const Value *block = callback_of(op->call);
    if (!block || !value_is_known(op->from, &name))
        return NULL;
    const Value *value = call_back(in, op->call->scope, block, NULL, NULL);
    scope_assign(in, op->call->scope, name, machine_bind(in->machine, name, value, in->place),
                 true);
    return value;
}
