#include "hooks/ownership/gh_hosts.h"

#include <errno.h>

#include "hooks/config/config.h"
#include "hooks/config/home.h"
#include "scanner/base/file.h"
#include "scanner/base/path.h"
#include "scanner/carrier/yaml.h"

enum { LARGEST_FILE = 1 << 20 };

static Str hosts_file(Arena *arena)
{
    Str moved = config_variable("GH_CONFIG_DIR");
    return path_join(arena, moved.len ? moved : home_config_file(arena, S("gh")), S("hosts.yml"));
}

static const Yaml *member(const Yaml *mapping, Str key)
{
    for (size_t i = 0; yaml_is(mapping, YAML_MAPPING) && i < mapping->fields.entries.len; i++)
        if (str_eq_nocase(mapping->fields.entries.items[i].key, key))
            return mapping->fields.entries.items[i].value;
    return NULL;
}

static Str text_of(const Yaml *mapping, const char *key)
{
    const Yaml *node = yaml_get(mapping, key);
    return yaml_is(node, YAML_SCALAR) && !str_in(node->text, "null ~") ? node->text : S("");
}

bool gh_host_read(Arena *arena, Str host, GhHost *found, Error *error)
{
    *found = (GhHost){.file = hosts_file(arena)};
    Source source = {.name = found->file, .language = LANGUAGE_YAML};
    if (!path_is_absolute(found->file) || (!file_exists(found->file.ptr) && errno == ENOENT))
        return true;
    if (!file_read(arena, found->file.ptr, LARGEST_FILE, &source.text, error))
        return false;
    source.text = str_without_bom(source.text);
    Machine machine = {.arena = arena, .steps_left = LARGEST_FILE};
    const Yaml *documents = yaml_read(&machine, (Place){&source, 0, (uint32_t)source.text.len});
    if (!documents)
        return fail(error, "%s is not valid YAML in UTF-8", found->file.ptr);

    const Yaml *entry = documents->items.len ? member(documents->items.items[0], host) : NULL;
    found->listed = entry != NULL;
    found->user = text_of(entry, "user");
    found->token = text_of(entry, "oauth_token");
    if (found->token.len == 0)
        found->token = text_of(member(yaml_get(entry, "users"), found->user), "oauth_token");
    return true;
}
