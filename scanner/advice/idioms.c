#include "scanner/advice/idioms.h"

#include "scanner/model/evidence.h"

typedef struct {
    const char *languages; /* as language_name() gives them */
    const char *link, *folder_link, *move, *exclusion;
} Idioms;

/* The first row serves every language that has no row of its own. */
static const Idioms languages[] = {
    {"", "ln -sf SOURCE TARGET", "ln -sfn SOURCE TARGET", "mv",
     "with rsync -a --exclude='GLOB', or by copying only the files that you need"},
    {"python", "os.symlink(SOURCE, TARGET)", NULL, "os.replace",
     "with shutil.copytree's ignore=shutil.ignore_patterns(\"GLOB\")"},
    {"javascript typescript", "fs.symlinkSync(SOURCE, TARGET)", NULL, "fs.renameSync",
     "with fs.cpSync's filter: (file) => !file.includes(\"NAME\")"},
    {"ruby", "FileUtils.ln_sf(SOURCE, TARGET)", "File.symlink(SOURCE, TARGET)", "File.rename",
     NULL},
    {"go", "os.Symlink(SOURCE, TARGET)", NULL, "os.Rename", NULL},
    {"rust", "std::os::unix::fs::symlink(SOURCE, TARGET)", NULL, "fs::rename", NULL},
    {"swift", "FileManager.default.createSymbolicLink(at: TARGET, withDestinationURL: SOURCE)",
     NULL, "FileManager.default.moveItem", NULL},
    {"php", "symlink($SOURCE, $TARGET)", NULL, "rename", NULL},
    {"csharp", "File.CreateSymbolicLink(TARGET, SOURCE)",
     "Directory.CreateSymbolicLink(TARGET, SOURCE)", "File.Move", NULL},
    {"powershell", "New-Item -ItemType SymbolicLink -Force -Path $TARGET -Target $SOURCE", NULL,
     "Move-Item", "with Get-ChildItem -Force -Exclude GLOB | Copy-Item -Recurse"},
};

/* By a word of the command or call. The first that fits wins. */
static const struct {
    const char *languages, *words, *exclusion;
} tools[] = {
    {"dockerfile", "copy add", "with the line **/GLOB in .dockerignore"},
    {"yaml", "actions", "with a path line !**/GLOB"},
    {"yaml", "synchronize", "with rsync_opts: [--exclude=GLOB]"},
    {"yaml", "artifacts archive", "with exclude: [\"**/GLOB\"]"},
    {"python", "add", "with filter=lambda m: None if \"NAME\" in m.name else m"},
    {"python", "archive", "by using tarfile's add with a filter that drops it"},
    {"javascript typescript", "tar", "with filter: (file) => !file.includes(\"NAME\")"},
    {"shell zsh", "rsync tar gtar bsdtar rclone restic", "with --exclude='GLOB'"},
    {"shell zsh", "aws s3cmd borg", "with --exclude '*GLOB'"},
    {"powershell", "archive", "by piping Get-ChildItem -Force -Exclude GLOB into it"},
    {"shell zsh", "zip", "with -x '*GLOB'"},
    {"shell zsh", "7z 7za 7zz", "with '-xr!GLOB'"},
    {"shell zsh", "git", "with the line GLOB in .gitignore"},
};

static bool is_among(Language language, const char *names)
{
    return str_in(str_from(language_name(language)), names);
}

static const Idioms *idioms_of(Language language)
{
    for (size_t i = 1; i < COUNT_OF(languages); i++)
        if (is_among(language, languages[i].languages))
            return &languages[i];
    return &languages[0];
}

Str idiom_link(Arena *arena, Language language, Str path, bool is_folder)
{
    const Idioms *idioms = idioms_of(language);
    Str code = str_from(is_folder && idioms->folder_link ? idioms->folder_link : idioms->link);
    if (idioms == &languages[0])
        return str_replace(arena, code, S("SOURCE"), path);
    code = str_replace(arena, code, S("SOURCE"), is_folder ? S("folder") : S("store"));
    return str_replace(arena, code, S("TARGET"), S("target"));
}

const char *idiom_move(Language language)
{
    return idioms_of(language)->move;
}

static const char *exclusion_of(const Finding *finding)
{
    Language language = finding->how.language;
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (is_among(language, tools[i].languages) &&
            name_has_word_of(finding->copy, tools[i].words))
            return tools[i].exclusion;
    const char *usual = language_carries_shell(language) ? NULL : idioms_of(language)->exclusion;
    return usual ? usual : "by copying only the files that you need";
}

Str idiom_exclusion(Arena *arena, const Finding *finding, Str name, Str glob)
{
    Str how = str_replace(arena, str_from(exclusion_of(finding)), S("NAME"), name);
    return str_replace(arena, how, S("GLOB"), glob);
}
