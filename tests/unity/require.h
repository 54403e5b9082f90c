/* Any broken expectation ends the scenario's process. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define FAIL(...)                                                                                                      \
    (fprintf(stderr, "%s:%d: ", __FILE__, __LINE__), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(1))
#define REQUIRE(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
#define VULKAN(call) REQUIRE((call) >= VK_SUCCESS, "%s failed", #call)
