/* What a name says about an archive. */
#ifndef TAMA_INPUT_ARCHIVE_NAME_H
#define TAMA_INPUT_ARCHIVE_NAME_H

#include "scanner/base/str.h"

/* Whether the name is that of an archive, or of a compressed source or JSON file. */
bool archive_named(Str name);

/* Whether this is the folder of an OCI image's blobs: its layers, and its JSON documents. */
bool archive_keeps_blobs(Str folder);

/* "a.py" for "a.py.gz"; empty for a name that is not that of a compressed file. */
Str archive_uncompressed_name(Str name);
bool archive_is_compressed_text(Str name);

#endif
