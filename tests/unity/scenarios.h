/* Each scenario runs in a process of its own, with the library open but not yet loaded as a plugin. */
#pragma once

typedef struct {
    const char *name;
    void (*run)(void);
} Scenario;

#define SCENARIO(function)                                                                                             \
    { #function, function }

/* Each list ends with a zeroed entry. */
extern const Scenario DRAWING[], EVENTS[], LIFECYCLE[];

/* Prints what the plugin costs the main thread and the render thread. */
void measure(void);
