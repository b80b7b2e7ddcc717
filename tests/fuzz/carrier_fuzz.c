#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {
        "Dockerfile", "a.yml",    "Makefile",    "package.json", "devcontainer.json",
        "mise.toml",  "justfile", "Jenkinsfile", "a.ipynb",      "a.service"};
    fuzz_analyse((Str){(const char *)data, size}, names, COUNT_OF(names));
    return 0;
}
