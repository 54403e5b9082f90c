/* A stand-in for a Unity player. It opens the library, gives it a real Vulkan device, and drives it from a render
 * thread as Unity's contract describes. `cargo xtask test-unity` builds and runs it. */
#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>
#endif
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "player.h"
#include "plugin.h"
#include "scenarios.h"

/* A deadlock must fail, not hang. */
enum { PATIENCE_SECONDS = 600 };

static bool passes(const char *library, const Scenario *scenario) {
    fflush(stdout);
    pid_t child = fork();
    REQUIRE(child >= 0, "cannot start a process");
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
#ifdef __SANITIZE_ADDRESS__
        /* The loader would unload the layer before its leaks could be named. */
        dlopen("libVkLayer_khronos_validation.so", RTLD_NOW | RTLD_LOCAL);
#endif
        plugin_open(library);
        rendering_start_threads();
        scenario->run();
        fflush(stdout);
#ifdef __SANITIZE_ADDRESS__
        __lsan_do_leak_check();
#endif
        _Exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) fprintf(stderr, "%s\n", strsignal(WTERMSIG(status)));
    printf("%s: %s\n", status == 0 ? "ok" : "FAILED", scenario->name);
    return status == 0;
}

int main(int argument_count, char **arguments) {
    REQUIRE(argument_count == 2 || argument_count == 3, "usage: %s LIBRARY [--time | PART_OF_A_NAME]", arguments[0]);
    const char *library = arguments[1], *filter = argument_count == 3 ? arguments[2] : "";
    if (strcmp(filter, "--time") == 0) return !passes(library, &(Scenario)SCENARIO(measure));

    int ran = 0, failed = 0;
    const Scenario *lists[] = {DRAWING, EVENTS, LIFECYCLE};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (const Scenario *scenario = lists[list]; scenario->name; scenario++)
            if (strstr(scenario->name, filter)) ran++, failed += !passes(library, scenario);
    REQUIRE(ran > 0, "no scenario's name has \"%s\"", filter);
    printf("%d of %d scenarios passed\n", ran - failed, ran);
    return failed > 0;
}
