#include "scanner/source/syntax/dialect.h"

#define JAVASCRIPT_ROW                                                                             \
    .regex_literals = true, .block_scopes = true, .constructor = "constructor",                    \
    .modifiers = "async declare abstract public private protected readonly override accessor "     \
                 "static",                                                                         \
    .prefixes = "await void async",                                                                \
    .type_words = "typeof keyof readonly unique infer asserts new abstract", .has_exports = true,  \
    .callbacks_take_errors = true, .options_in_records = true, .yield_awaits = true,               \
    .cases_fall_through = true, .break_leaves_switch = true, .loops_over_keys = true,              \
    .templates_spread_lists = true

static const Dialect dialects[LANGUAGE_COUNT] = {
    [LANGUAGE_JAVASCRIPT] = {.bit = JS & ~(unsigned)TS, JAVASCRIPT_ROW},
    [LANGUAGE_TYPESCRIPT] = {.bit = TS, JAVASCRIPT_ROW},
    [LANGUAGE_PYTHON] =
        {
            .bit = PY,
            .constructor = "__init__",
            .blocks = BLOCKS_INDENT,
            .hash_comments = true,
            .modifiers = "async",
            .prefixes = "await",
            .type_words = "",
            .assignment_declares = true,
            .paths_name_modules = true,
            .yield_gives_context = true,
            .has_fixtures = true,
            .patterns_bind = true,
            .loops_over_keys = true,
            .slash_joins_paths = true,
        },
    [LANGUAGE_RUST] =
        {
            .bit = RS,
            .nested_comments = true,
            .last_value_returns = true,
            .block_scopes = true,
            .shares_names = true,
            .modifiers = "pub async unsafe extern default auto",
            .prefixes = "mut ref move async unsafe box const static",
            .type_words = "mut const dyn impl unsafe extern",
            .runs_from_main = true,
            .paths_name_modules = true,
            .unit_structs = true,
            .decodes_into_types = true,
            .exhaustive_matches = true,
            .patterns_bind = true,
        },
    [LANGUAGE_GO] =
        {
            .bit = GO,
            .block_scopes = true,
            .shares_names = true,
            .modifiers = "",
            .prefixes = "go defer range",
            .type_words = "chan",
            .runs_from_main = true,
            .folder_is_module = true,
            .several_results = true,
            .calling_a_type_converts = true,
            .embeds_structs = true,
            .decodes_into_types = true,
            .break_leaves_switch = true,
            .loops_over_keys = true,
        },
    [LANGUAGE_SWIFT] =
        {
            .bit = SW,
            .constructor = "init",
            .nested_comments = true,
            .last_value_returns = true,
            .implicit_self = true,
            .block_scopes = true,
            .shares_names = true,
            .modifiers = "public private fileprivate internal open package static final override "
                         "mutating nonmutating lazy weak unowned nonisolated convenience required "
                         "indirect dynamic optional async",
            .prefixes = "try await",
            .type_words = "inout some any borrowing consuming sending isolated",
            .assigns_members = true,
            .runs_from_main = true,
            .labels_keep_order = true,
            .loose_closures = true,
            .methods_as_properties = true,
            .decodes_into_types = true,
            .break_leaves_switch = true,
            .patterns_bind = true,
            .patterns_need_let = true,
        },
    [LANGUAGE_RUBY] =
        {
            .bit = RB,
            .constructor = "initialize",
            .blocks = BLOCKS_END,
            .hash_comments = true,
            .regex_literals = true,
            .last_value_returns = true,
            .implicit_self = true,
            .shares_names = true,
            .modifiers = "",
            .prefixes = "",
            .type_words = "",
            .classes_hide_locals = true,
            .arguments_name = "ARGV",
            .loose_closures = true,
            .symbols_name_methods = true,
            .naming_calls = true,
            .methods_as_properties = true,
            .yield_calls_block = true,
            .slash_joins_paths = true,
            .plus_joins_paths = true,
            .shift_appends = true,
        },
};

const Dialect *dialect_of(Language language)
{
    return dialects[language].bit ? &dialects[language] : NULL;
}
