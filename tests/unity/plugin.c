#include "plugin.h"

#include <dlfcn.h>
#include <string.h>

static void *library;

void plugin_open(const char *path) {
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library, "%s", dlerror());
}

void *plugin_symbol(const char *name) {
    void *symbol = dlsym(library, name);
    REQUIRE(symbol, "%s", dlerror());
    return symbol;
}

bool plugin_refused(MizzleResult result, MizzleResult expected, const char *words) {
    return result == expected && strstr(CALL(mizzle_last_error)(), words);
}
