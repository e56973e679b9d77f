/* Any file: the capture reader comes to an end, and its packets can be decoded. */
#include "target.h"

#include "dis/tools/capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static OrrDisDatagram datagram;
    OrrError error;
    FILE *file = size ? fmemopen((void *)bytes, size, "r") : NULL;
    OrrDisCapture *capture = file ? dis_capture_of(file, "input", 0, &error) : NULL;
    for (size_t steps = 0; capture; steps++) {
        REQUIRE(steps <= size);
        const OrrDisPacket *packet = orr_dis_capture_next(capture, &error);
        if (!packet && error.kind == ORR_ERROR_NONE) break;
        if (!packet) continue;
        REQUIRE(packet->size <= ORR_DIS_LARGEST);
        orr_dis_decode(&datagram, packet->bytes, packet->size);
    }
    orr_dis_capture_close(capture);
    return 0;
}
