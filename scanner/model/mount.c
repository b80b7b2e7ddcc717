#include "scanner/model/mount.h"

static bool has_fields(Str word)
{
    size_t end = 0;
    while (is_word(str_at(word, end)))
        end++;
    return end > 0 && (str_at(word, end) == '=' || str_at(word, end) == ',');
}

Mount mount_read(Str word)
{
    Mount mount = {S(""), S(""), TIE_MOUNT};
    if (!has_fields(word) && str_next(&word, ':', &mount.outside))
        str_next(&word, ':', &mount.inside);
    for (Str field, name; str_next(&word, ',', &field) && str_next(&field, '=', &name);) {
        if (str_in(name, "source src"))
            mount.outside = field;
        else if (str_in(name, "target dst destination"))
            mount.inside = field;
        else if (str_in(name, "ro readonly") && !str_in(field, "false 0"))
            mount.tie = TIE_READ_ONLY_MOUNT;
    }
    return mount;
}
