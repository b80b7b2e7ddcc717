#include "scanner/model/source.h"

#include <pthread.h>

#include "scanner/base/map.h"
#include "scanner/base/name.h"
#include "scanner/base/path.h"

typedef struct {
    const char *name;
    const char *extensions;
    const char *interpreters;
} LanguageRow;

static const LanguageRow languages[LANGUAGE_COUNT] = {
    [LANGUAGE_NONE] = {"none", "", ""},
    [LANGUAGE_SHELL] = {"shell", "sh bash bats ksh", "sh bash dash ash ksh bats"},
    [LANGUAGE_ZSH] = {"zsh", "zsh", "zsh"},
    [LANGUAGE_JAVASCRIPT] = {"javascript", "js mjs cjs jsx", "node nodejs zx"},
    [LANGUAGE_TYPESCRIPT] = {"typescript", "ts mts cts tsx", "bun deno tsx ts-node"},
    [LANGUAGE_PYTHON] = {"python", "py pyw", "python pypy uv"},
    [LANGUAGE_RUST] = {"rust", "rs", "rust-script"},
    [LANGUAGE_GO] = {"go", "go", ""},
    [LANGUAGE_SWIFT] = {"swift", "swift", "swift"},
    [LANGUAGE_RUBY] = {"ruby", "rb rake", "ruby"},
    [LANGUAGE_CSHARP] = {"csharp", "cs csx", "dotnet-script"},
    [LANGUAGE_PHP] = {"php", "php", "php"},
    [LANGUAGE_POWERSHELL] = {"powershell", "ps1 psm1", "pwsh powershell"},
    [LANGUAGE_SQL] = {"sql", "", ""},
    [LANGUAGE_DOCKERFILE] = {"dockerfile", "dockerfile containerfile", ""},
    [LANGUAGE_YAML] = {"yaml", "yml yaml", ""},
    [LANGUAGE_MAKE] = {"make", "mk mak make", "make"},
    [LANGUAGE_PACKAGE_JSON] = {"package.json", "", ""},
    [LANGUAGE_JSON] = {"json", "code-workspace", ""},
    [LANGUAGE_TOML] = {"toml", "", ""},
    [LANGUAGE_JUST] = {"just", "just justfile", "just"},
    [LANGUAGE_JENKINSFILE] = {"jenkinsfile", "jenkinsfile", ""},
    [LANGUAGE_NOTEBOOK] = {"notebook", "ipynb", ""},
    [LANGUAGE_SYSTEMD] = {"systemd", "service", ""},
};

#define TEMPLATES "in tmpl tpl template j2"

enum { LONGEST_NAME = 16 };

/* Empty when `name` is too long to be in any table here. */
static Str lower(Str name, char buffer[LONGEST_NAME])
{
    if (name.len > LONGEST_NAME)
        return S("");
    for (size_t i = 0; i < name.len; i++)
        buffer[i] = to_lower(name.ptr[i]);
    return (Str){buffer, name.len};
}

const char *language_name(Language language)
{
    return languages[language].name;
}

Language language_named(Str name)
{
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        if (str_is(name, languages[language].name))
            return language;
    return LANGUAGE_NONE;
}

/* Most JSON and TOML is data, and is never opened. A file holds commands if a part of its name
 * between dots is one of `names`, as in settings.local.json, or if it lies among hooks. */
static bool holds_commands(Str path, const char *names)
{
    for (Str parts = path_stem(path), part; str_next(&parts, '.', &part);)
        if (part.len && str_in(part, names))
            return true;
    return str_in(path_base(path_parent(path)), "hooks .devcontainer");
}

static Language language_of_settings(Str path, Str extension)
{
    if (str_is(extension, "toml"))
        return holds_commands(path, "mise config tasks pyproject pixi Makefile") ? LANGUAGE_TOML
                                                                                 : LANGUAGE_NONE;
    if (str_eq_nocase(path_base(path), S("package.json")))
        return LANGUAGE_PACKAGE_JSON;
    return holds_commands(path, "devcontainer devcontainer-feature tasks settings managed-settings "
                                "hooks plugin mcp deno composer conductor")
               ? LANGUAGE_JSON
               : LANGUAGE_NONE;
}

/* Every file of a tree is looked up here, to its row of `languages`. */
static Map by_extension;

static void index_extensions(void)
{
    static Arena arena;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        Str extensions = str_from(languages[language].extensions);
        for (Str extension; str_next(&extensions, ' ', &extension);)
            map_put(&arena, &by_extension, extension, &languages[language]);
    }
}

Language language_of_name(Str path)
{
    char buffers[2][LONGEST_NAME];
    Str base = path_base(path);
    Str extension = lower(path_extension(base), buffers[0]);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_extensions);
    const LanguageRow *row = map_get(&by_extension, extension);
    if (row)
        return (Language)(row - languages);

    if (str_in(extension, "json jsonc toml"))
        return language_of_settings(path, extension);
    if (str_in(extension, TEMPLATES) && path_extension(path_stem(base)).len)
        return language_of_name(str_slice(base, 0, base.len - extension.len - 1));
    if (str_at(base, 0) == '.' &&
        str_in(base, ".bashrc .bash_profile .bash_aliases .bash_login .profile .envrc"))
        return LANGUAGE_SHELL;
    if (str_at(base, 0) == '.' && str_in(base, ".zshrc .zshenv .zprofile .zlogin"))
        return LANGUAGE_ZSH;

    /* Dockerfile.dev and Makefile.am are what their first word says. */
    Str first = lower(str_slice(base, 0, str_find_byte(base, '.')), buffers[1]);
    if (str_in(extension, "md txt rst html dockerignore"))
        return LANGUAGE_NONE;
    if (str_in(first, "dockerfile containerfile") || str_starts(base, S("Dockerfile-")))
        return LANGUAGE_DOCKERFILE;
    if (str_in(first, "makefile gnumakefile"))
        return LANGUAGE_MAKE;
    if (str_in(first, "rakefile vagrantfile"))
        return LANGUAGE_RUBY;
    if (str_is(first, "jenkinsfile"))
        return LANGUAGE_JENKINSFILE;
    return str_is(first, "justfile") || str_is(base, ".justfile") ? LANGUAGE_JUST : LANGUAGE_NONE;
}

bool language_may_have_shebang(Str path)
{
    Str extension = path_extension(path);
    return extension.len == 0 || str_in(extension, "command cgi local " TEMPLATES);
}

static Language language_of_interpreter(Str program)
{
    while (program.len &&
           str_find_byte(S("0123456789."), program.ptr[program.len - 1]) != NOT_FOUND)
        program.len--;
    for (Language language = 0; language < LANGUAGE_COUNT; language++)
        if (str_in(program, languages[language].interpreters))
            return language;
    return LANGUAGE_NONE;
}

Language language_of_file(Str path, Str text)
{
    Language named = language_of_name(path);
    text = str_without_bom(text);
    if ((named != LANGUAGE_NONE && !language_is_shell(named)) || !str_strip_prefix(&text, S("#!")))
        return named;
    /* The first word that names an interpreter, which skips `env` and its options. */
    Language language = LANGUAGE_NONE;
    for (size_t start = 0, end = 0; language == LANGUAGE_NONE && start < text.len;
         start = end + 1) {
        for (end = start; end < text.len && !is_space(text.ptr[end]);)
            end++;
        language = language_of_interpreter(path_base(str_slice(text, start, end)));
        if (str_at(text, end) == '\n' || str_at(text, end) == '\r')
            break;
    }
    return language == LANGUAGE_NONE ? named : language;
}

/* #[cfg(test)] mod tests {, also with more conditions, as in #[cfg(all(test, unix))] */
static size_t start_of_tests(Str text)
{
    Str rest = text;
    bool is_marked = false;
    for (Str line; str_next(&rest, '\n', &line);) {
        if (is_marked && str_starts(line, S("mod ")) && str_contains(line, S("test")) &&
            str_ends(str_trim(line), S("{")))
            return (size_t)(line.ptr - text.ptr);
        is_marked = str_starts(line, S("#[cfg(test)]")) || str_starts(line, S("#[cfg(all(test,"));
    }
    return 0;
}

const Source *source_of_file(Arena *arena, Str name, Str bytes, Language language)
{
    Source *source = NEW(arena, Source);
    *source = (Source){.name = name, .text = str_without_bom(bytes), .language = language};
    source->is_test = file_is_test(name);
    if (str_find_byte(bytes, '\n') == NOT_FOUND)
        source->text = str_replace(arena, source->text, S("\r"), S("\n"));
    if (language == LANGUAGE_RUST)
        source->tests = start_of_tests(source->text);
    return source;
}

bool file_is_test(Str path)
{
    Str name = path_base(path);
    for (Str folders = path_dir(path), folder; str_next(&folders, '/', &folder);)
        if (str_in(folder, "test tests Tests spec __tests__") || str_ends(folder, S("Tests")))
            return true;
    return name_has_word(name, S("test")) || name_has_word(name, S("tests")) ||
           name_has_word(name, S("spec"));
}

bool place_is_test(Place place)
{
    const Source *source = place.source;
    return source && (source->is_test || (source->tests && place.start >= source->tests));
}
