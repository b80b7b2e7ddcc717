/* Files that a carrier's own tool copies or mounts, with no shell involved. */
#ifndef TAMA_CARRIER_TRANSFER_H
#define TAMA_CARRIER_TRANSFER_H

#include "scanner/carrier/setting.h"

typedef struct {
    Place place;
    Str verb;
    const Value *target; /* from setting_path(); NULL for an upload */
    bool into_folder;    /* a file keeps its name, below `target` */
    TakenFrom taken_from;
    StrList excluded; /* patterns for what a folder's copy leaves out */
} Transfer;

/* Copies a file, what a folder holds, or all that a pattern matches. */
void transfer_copy(Machine *machine, const Transfer *transfer, const Value *source);

/* Makes `target` another name for `source`, until transfer_unmount() is given the same list. */
void transfer_mount(Machine *machine, ValueList *mounts, const Value *source, const Value *target,
                    Tie tie, Place place);
void transfer_unmount(Machine *machine, ValueList mounts);

#endif
