/* Carries out a request: scans each project, and gathers one report. */
#ifndef TAMA_CLI_RUN_H
#define TAMA_CLI_RUN_H

#include "scanner/cli/request.h"

/* Whatever goes wrong is a NOTICE_ERROR in the report. */
Report run_request(Arena *arena, Request *request);

#endif
