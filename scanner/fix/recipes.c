#include "scanner/fix/recipes.h"

static const char python[] =
    "def NAME(src[[: \"str | os.PathLike[str]\"]], dst[[: \"str | os.PathLike[str]\"]])[[ -> "
    "str]]:\n"
    "\t\"\"\"Link dst to src: a copy would spend the sign-in's refresh token.\"\"\"\n"
    "\tstore = os.path.abspath(src)\n"
    "\tos.stat(store)  # Raises if there is none.\n"
    "\tif os.path.isdir(dst):\n"
    "\t\tdst = os.path.join(dst, os.path.basename(store))\n"
    "\tif os.path.realpath(dst) != os.path.realpath(store):\n"
    "\t\tif os.path.lexists(dst):\n"
    "\t\t\tos.remove(dst)\n"
    "\t\tos.symlink(store, dst)\n"
    "\treturn os.fspath(dst)\n";

static const char node[] =
    "// Links target to source: a copy would spend the sign-in's refresh token.\n"
    "function NAME(source[[: FS.PathLike]], target[[: FS.PathLike]])[[: void]] {\n"
    "\tconst store = FS.realpathSync(source);\n"
    "\tif (FS.existsSync(target) && FS.realpathSync(target) === store) return;\n"
    "\tFS.rmSync(target, { force: true });\n"
    "\tFS.symlinkSync(store, target);\n"
    "}\n";

static const char node_async[] =
    "// Links target to source: a copy would spend the sign-in's refresh token.\n"
    "async function NAME(source[[: FS.PathLike]], target[[: FS.PathLike]])[[: Promise<void>]] {\n"
    "\tconst store = await FS.promises.realpath(source);\n"
    "\tif (FS.existsSync(target) && (await FS.promises.realpath(target)) === store) return;\n"
    "\tawait FS.promises.rm(target, { force: true });\n"
    "\tawait FS.promises.symlink(store, target);\n"
    "}\n";

static const char ruby[] = "# Links dest to src: a copy would spend the sign-in's refresh token.\n"
                           "def NAME(src, dest)\n"
                           "\tstore = File.realpath(src)\n"
                           "\tdest = File.join(dest, File.basename(src)) if File.directory?(dest)\n"
                           "\treturn if File.identical?(store, dest)\n"
                           "\n"
                           "\tFile.delete(dest) if File.symlink?(dest) || File.exist?(dest)\n"
                           "\tFile.symlink(store, dest)\n"
                           "end\n";

static const char go[] =
    "// NAME links target to store: a copy would spend the sign-in's refresh token.\n"
    "func NAME(store, target string) error {\n"
    "\tstore, err := filepath.Abs(store)\n"
    "\tif err != nil {\n"
    "\t\treturn err\n"
    "\t}\n"
    "\tfrom, _ := os.Stat(store)\n"
    "\tif to, _ := os.Stat(target); os.SameFile(from, to) {\n"
    "\t\treturn nil\n"
    "\t}\n"
    "\tif err := os.Remove(target); err != nil && !os.IsNotExist(err) {\n"
    "\t\treturn err\n"
    "\t}\n"
    "\treturn os.Symlink(store, target)\n"
    "}\n";

static const char rust[] =
    "/// Links `to` to `from`: a copy would spend the sign-in's refresh token.\n"
    "fn NAME(\n"
    "\tfrom: impl AsRef<std::path::Path>,\n"
    "\tto: impl AsRef<std::path::Path>,\n"
    ") -> std::io::Result<u64> {\n"
    "\tlet store = std::fs::canonicalize(from)?;\n"
    "\tif std::fs::canonicalize(&to).ok().as_ref() != Some(&store) {\n"
    "\t\tlet _ = std::fs::remove_file(&to);\n"
    "\t\t#[cfg(unix)]\n"
    "\t\tstd::os::unix::fs::symlink(&store, &to)?;\n"
    "\t\t#[cfg(windows)]\n"
    "\t\tstd::os::windows::fs::symlink_file(&store, &to)?;\n"
    "\t}\n"
    "\tstd::fs::metadata(store).map(|file| file.len())\n"
    "}\n";

static const char swift_urls[] =
    "/// Links `target` to `source`: a copy would spend the sign-in's refresh token.\n"
    "private func NAME(at source: URL, to target: URL) throws {\n"
    "\tlet store = source.resolvingSymlinksInPath().path\n"
    "\t_ = try FileManager.default.attributesOfItem(atPath: store)\n"
    "\tif target.resolvingSymlinksInPath().path == store { return }\n"
    "\t_ = unlink(target.path)\n"
    "\ttry FileManager.default.createSymbolicLink(atPath: target.path, withDestinationPath: "
    "store)\n"
    "}\n";

static const char swift_paths[] =
    "/// Links `target` to `source`: a copy would spend the sign-in's refresh token.\n"
    "private func NAME(atPath source: String, toPath target: String) throws {\n"
    "\tlet store = URL(fileURLWithPath: source).resolvingSymlinksInPath().path\n"
    "\t_ = try FileManager.default.attributesOfItem(atPath: store)\n"
    "\tif URL(fileURLWithPath: target).resolvingSymlinksInPath().path == store { return }\n"
    "\t_ = unlink(target)\n"
    "\ttry FileManager.default.createSymbolicLink(atPath: target, withDestinationPath: store)\n"
    "}\n";

#define NODE "javascript typescript"

static const Recipe recipes[] = {
    {"python", "copy copy2 copyfile", FORM_COPY, "src= dst=", NULL, NULL, "link_store", python},
    {"python", "write_bytes write_text", FORM_METHODS, NULL, "read_bytes read_text",
     "resolve(strict=True)", "link_store", python},
    {NODE, "copyFileSync", FORM_COPY, NULL, NULL, NULL, "linkStoreSync", node},
    {NODE, "writeFileSync", FORM_WRITE, NULL, "readFileSync", "realpathSync", "linkStoreSync",
     node},
    {NODE, "copyFile", FORM_COPY, NULL, NULL, NULL, "linkStore", node_async},
    {"ruby", "cp copy copy_file", FORM_COPY, NULL, NULL, NULL, "link_store", ruby},
    {"ruby", "write binwrite", FORM_WRITE, NULL, "read binread", "realpath", "link_store", ruby},
    {"go", "WriteFile", FORM_WRITE, NULL, "ReadFile", "filepath.EvalSymlinks", "linkStore", go},
    {"rust", "copy", FORM_COPY, NULL, NULL, NULL, "link_store", rust},
    {"rust", "write", FORM_WRITE, NULL, "read read_to_string", "canonicalize", "link_store", rust},
    {"swift", "copyItem", FORM_COPY, "atPath: toPath:", NULL, NULL, "linkStorePath", swift_paths},
    {"swift", "copyItem", FORM_COPY, "at: to:", NULL, NULL, "linkStore", swift_urls},
};

const Recipe *recipe_for(Language language, const Site *call)
{
    for (size_t i = 0; call->arguments.len && i < COUNT_OF(recipes); i++) {
        const Recipe *recipe = &recipes[i];
        Str labels = str_from(recipe->labels), label = S("");
        str_next(&labels, ' ', &label);
        /* Swift's labels are part of a method's name. */
        if (str_in(str_from(language_name(language)), recipe->languages) &&
            str_in(call->name, recipe->names) &&
            (language != LANGUAGE_SWIFT || str_starts(call->arguments.items[0], label)))
            return recipe;
    }
    return NULL;
}
