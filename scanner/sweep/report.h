/* What a sweep found, for people and for programs. Ages are counted up to `now`. */
#ifndef TAMA_SWEEP_REPORT_H
#define TAMA_SWEEP_REPORT_H

#include "scanner/base/buf.h"
#include "scanner/sweep/sweep.h"

void sweep_write_text(Buf *out, const Swept *swept, time_t now);
void sweep_write_json(Buf *out, const Swept *swept, time_t now);

#endif
