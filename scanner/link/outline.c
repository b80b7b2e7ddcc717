#include "scanner/link/outline.h"

#include <pthread.h>

#include "scanner/base/map.h"
#include "scanner/base/regex.h"

/* A pattern gives what it finds as group 1; or, as group 2, a block whose lines each begin with a
 * name. Its alternatives are tried at the start of each line, and blanks in it mean nothing. */
#define AT_LINE(alternatives) "(*ANYCRLF)(?mx) ^(?|" alternatives ")"
#define INDENT "[\\ \\t]*+"
#define WORDS(words) "(?:(?:" words ")\\ +)*+"

/* clang-format off */
static const struct {
    const char *family;
    const char *definitions, *imports;
} languages[] = {
    {"javascript",
     AT_LINE(INDENT WORDS("export|default|declare|abstract|async")
             "(?:function|class|enum|namespace) [\\ *]+ ([\\w$]+)"
             "|" WORDS("export|declare") "(?:const|let|var|type) \\ ([\\w$]+)"
             "|" INDENT "(?:module\\.)? exports\\. ([\\w$]+) \\ ="
             "|" INDENT WORDS("public|private|protected|static|override|async|get")
             "(?! (?:if|for|while|switch|catch|return|await|expect) \\b) ([\\w$]++) \\ ?"
             "(?: [:=] .{0,400}? (?:=>|function) | [(<] (?!.{0,400}=>) .{0,400}+ (?<=[{(]) $)"),
     "(?x) ( \\b (?:import|export) \\s* (?:type\\s*)? (?:[\\w$]+,\\s*)? \\{ [^{}]*+ \\} \\s*"
     "       from \\s* ['\"] [^'\"\\n]*"
     "     | \\b (?:from|import|require) [\\s(]* ['\"] [^'\"\\n]* )"},
    {"python",
     AT_LINE(INDENT WORDS("async") "(?:def|class) \\ (\\w+) | (\\w++) \\ * [:=,]"
             "|" INDENT "([A-Z]\\w*+) \\ * ="),
     AT_LINE(INDENT "( from \\ [\\w.\\ ]+ \\( [^()]*+ | (?:from|import) \\ .* )")},
    {"rust",
     AT_LINE(INDENT "(?: pub (?:\\([^)\\n]*\\))? \\ )?" WORDS("async|unsafe|const(?=\\ fn)")
             "(?:fn|struct|enum|trait|const|static|type) \\ (\\w+)"
             "|" INDENT "impl (?:<[^>\\n]*>)? \\ (?:.{0,200}?\\ for\\ )? (?:\\w+::)* (\\w+)"),
     "(?x) ( \\b use \\ [^;]*+ | \\b mod \\ \\w+ ; | \\b \\w++ (?: :: \\w+ )+ )"},
    {"go",
     AT_LINE("func \\ (?: \\([^)\\n]*\\) \\ )? (\\w+) | (?:type|var|const) \\ (\\w+)"
             "| (?:type|var|const) \\ \\( () \\R ((?: [\\t\\r\\n] .* \\R? )*+)"),
     AT_LINE("(?: import \\  | \\t ) (?:[\\w.]+\\ )? \" ([^\"\\s]+) \" (?: $ | \\ //)")},
    {"swift",
     AT_LINE(INDENT "(?: @\\w+ \\ )*+" WORDS("public|private|fileprivate|internal|open|final|static"
                                             "|override|mutating|nonisolated|lazy|class(?=\\ [fv])")
             "(?:func|class|struct|enum|extension|actor|let|var) \\ (\\w+)"),
     AT_LINE("(?: @\\w+ \\ )? (import \\ .*)")},
    {"ruby",
     AT_LINE(INDENT "(?: def \\ (?:self\\.)? | (?:class|module) \\ (?:\\w+::)* ) (\\w+)"
             "|" INDENT "([A-Z]\\w*+) \\ * ="),
     AT_LINE(INDENT "((?:require|load) .*)")},
    {"php",
     AT_LINE(INDENT WORDS("public|private|protected|static|final|abstract|readonly")
             "(?:function|class|trait|enum|const) [\\ &]+ (\\w+)"
             "|" INDENT "define \\( ['\"] (\\w+)"),
     AT_LINE(INDENT "((?:use\\ |require|include) .*)")},
    {"csharp",
     AT_LINE(INDENT "(?:\\w+\\ )*? (?:class|struct|record|enum) \\ (\\w+)"
             "|" INDENT "(?:public|private|protected|internal|static|const) \\ [^=({\\n]{0,200}?"
             "(\\w++) (?:<[^>\\n]*>)? \\ ? (?: [=({] | $ )"),
     AT_LINE("(using \\ .*)")},
    {"powershell", AT_LINE(INDENT "(?i:function|class) \\ ([\\w-]+) | (\\$\\w+) \\ *="),
     AT_LINE(INDENT "(?: \\. | (?i:Import-Module) ) \\ (.*)")},
    {"shell", NULL, "(*ANYCRLF)(?mx) (?: ^ | [\\s;] ) (?: source | \\. ) \\ (.*)"},
};
/* clang-format on */

static const char block_member[] = AT_LINE("\\t (\\w+)");

/* Each pattern is compiled once, on first use. */
static Regex *regex_for(Arena *arena, const char *pattern)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Arena lasting;
    static Map compiled; /* by the pattern's address */

    pthread_mutex_lock(&lock);
    Regex *regex = map_get(&compiled, (Str){(const char *)&pattern, sizeof pattern});
    if (!regex) {
        Error error;
        regex = regex_compile(&lasting, str_from(pattern), &error);
        if (!regex)
            die(error.text);
        regex_accelerate(regex);
        map_put(&lasting, &compiled, map_key(&lasting, &pattern, sizeof pattern), regex);
    }
    pthread_mutex_unlock(&lock);
    return regex_share(arena, regex);
}

static void add_matches(Arena *arena, const char *pattern, Str text, StrList *found)
{
    Regex *regex = regex_for(arena, pattern);
    RegexMatch match;
    for (size_t at = 0; at < text.len;) {
        if (regex_search(regex, text, at, &match) != REGEX_MATCH)
            return;
        if (match.groups[1].len)
            VEC_PUSH(arena, found, match.groups[1]);
        else
            add_matches(arena, block_member, match.groups[2], found);
        at = (size_t)(match.groups[0].ptr - text.ptr) + match.groups[0].len;
    }
}

static StrList find_all(Arena *arena, Language family, Str text, bool imports)
{
    StrList found = {0};
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        const char *pattern = imports ? languages[i].imports : languages[i].definitions;
        if (pattern && strcmp(languages[i].family, language_name(family)) == 0)
            add_matches(arena, pattern, str_without_bom(text), &found);
    }
    return found;
}

StrList outline_definitions(Arena *arena, Language family, Str text)
{
    return find_all(arena, family, text, false);
}

StrList outline_imports(Arena *arena, Language family, Str text)
{
    return find_all(arena, family, text, true);
}
