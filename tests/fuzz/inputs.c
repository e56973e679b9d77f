/* Input logs: one that opens can be read to its end. */
#include "input_file.h"

#include "link/pilot/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Script script = {0};
    OrrError error = {0};
    LogEntry entry = {ENTRY_COMMAND};
    bool opened = script_open(&script, as_file(bytes, size), "", &error);
    REQUIRE(opened || error.kind == ORR_ERROR_INPUT);
    while (opened && entry.kind != ENTRY_NONE) {
        REQUIRE(script_read(&script, &entry, &error));
        REQUIRE(entry.after <= entry.time && entry.size <= size);
    }
    script_close(&script);
    return 0;
}
