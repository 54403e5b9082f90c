/* The library, opened as Unity opens it. */
#pragma once

#include <mizzle.h>

#include "contract.h"
#include "require.h"

/* Calls an export by name, as P/Invoke does. */
#define CALL(name) (__extension__(__typeof__(name) *) plugin_symbol(#name))

#define MIZZLE(name, ...)                                                                                              \
    REQUIRE(CALL(mizzle_##name)(__VA_ARGS__) == MIZZLE_RESULT_OK, "%s: %s", #name, CALL(mizzle_last_error)())
#define DEFAULTS(name, desc) MIZZLE(name##_init, &(desc), sizeof(desc))
/* The call must fail so, with these words in its message. */
#define REFUSED(result, words, name, ...)                                                                              \
    REQUIRE(plugin_refused(CALL(mizzle_##name)(__VA_ARGS__), MIZZLE_RESULT_##result, words),                           \
            "%s did not fail with \"%s\"; the last message is \"%s\"", #name, words, CALL(mizzle_last_error)())

void plugin_open(const char *path);
void *plugin_symbol(const char *name);
bool plugin_refused(MizzleResult result, MizzleResult expected, const char *words);
