#include "world.h"

#include <orrery/rti.h>

#include <stdlib.h>
#include <unistd.h>

enum { MOST = 8, PATIENCE = 60 };

typedef struct World {
    OrrRti *rti;
    OrrDisText address;
    OrrGateway *gateways[MOST];
    size_t gateway_count;
    Station stations[MOST];
    size_t station_count;
    char log[1 << 14];
} World;

static World world;
static OrrError error;

const char *rti_address(void) {
    if (world.rti) return world.address.text;
    OrrRtiOptions options = {*world.address.text ? world.address.text : "127.0.0.1:0",
                             .save_folder = BUILD_DIR "/gateway-saves"};
    MUST(world.rti = orr_rti_start(&options, &error));
    snprintf(world.address.text, sizeof world.address.text, "%s", orr_rti_address(world.rti, 0));
    return world.address.text;
}

void stop_rti(void) {
    if (world.rti) orr_rti_stop(world.rti);
    world.rti = NULL;
}

int end_world(void **state) {
    (void)state;
    for (size_t i = 0; i < world.gateway_count; i++) orr_gateway_close(world.gateways[i]);
    for (Station *station = world.stations; station < world.stations + MOST; station++) {
        orr_dis_close(station->ears);
        orr_dis_close(station->mouth);
        for (size_t i = 0; i < station->heard.count; i++) free(station->heard.items[i]);
        free(station->heard.items);
    }
    end_watcher();
    stop_rti();
    world = (World){0};
    return 0;
}

Station *new_station(bool shared) {
    Station *station = &world.stations[world.station_count++];
    MUST(station->ears = orr_dis_listener(shared ? "127.255.255.255:0" : "127.0.0.1:0", &error));
    station->address = orr_dis_endpoint_text(orr_dis_listening_on(station->ears));
    if (!shared) return station;
    /* Only a port that is asked for by its number is shared. */
    orr_dis_close(station->ears);
    MUST(station->ears = orr_dis_listener(station->address.text, &error));
    MUST(station->mouth = orr_dis_sender(station->address.text, &error));
    return station;
}

static void write_log(void *user, const char *line) {
    (void)user;
    size_t length = strlen(world.log);
    snprintf(world.log + length, sizeof world.log - length, "%s\n", line);
}

bool was_logged(const char *words) { return strstr(world.log, words); }

static void wire(OrrGatewaySide *side, const Station *station) {
    side->link.send_to = station->address.text;
    side->link.listen = station->mouth ? station->address.text : "127.0.0.1:0";
}

static void connect_station(Station *station, OrrGateway *gateway, OrrGatewayWay way) {
    station->gateway = gateway;
    OrrDisText address = orr_dis_endpoint_text(orr_gateway_listening_on(gateway, way));
    if (!station->mouth) MUST(station->mouth = orr_dis_sender(address.text, &error));
}

OrrGateway *open_gateway(Station *near, Station *far, OrrGatewayOptions options) {
    wire(&options.dis, near);
    if (far) wire(&options.far, far);
    if (!far) options.rti.address = rti_address();
    options.rti.timeout = PATIENCE;
    options.log = write_log;
    OrrGateway *gateway = orr_gateway_open(&options, &error);
    MUST(gateway);
    connect_station(near, gateway, ORR_GATEWAY_OUTWARD);
    if (far) connect_station(far, gateway, ORR_GATEWAY_INWARD);
    return world.gateways[world.gateway_count++] = gateway;
}

void close_gateway(OrrGateway *gateway) {
    for (size_t i = 0; i < world.gateway_count; i++) {
        if (world.gateways[i] == gateway) world.gateways[i] = world.gateways[--world.gateway_count];
    }
    orr_gateway_close(gateway);
}

Station *connected_station(OrrGatewayOptions options) {
    Station *station = new_station(false);
    open_gateway(station, NULL, options);
    UNTIL(orr_gateway_is_carrying(station->gateway));
    return station;
}

void say(Station *station, const OrrDisPdu *pdu) {
    MUST(orr_dis_send(station->mouth, pdu, &error));
}

static bool listen_at(Station *station) {
    static uint8_t bytes[ORR_DIS_LARGEST];
    bool any = false;
    for (const OrrDisPdu *pdu; (pdu = orr_dis_receive(station->ears, 0)); any = true) {
        size_t size = orr_dis_encode(pdu, bytes, sizeof bytes, &error);
        if (memmem(bytes, size, "Orrery gateway", strlen("Orrery gateway"))) continue;
        assert_true(ARRAY_RESERVE(&station->heard, 1));
        Heard *copy = malloc(sizeof *copy + size);
        assert_non_null(copy);
        copy->size = size;
        memcpy(copy->bytes, bytes, size);
        station->heard.items[station->heard.count++] = copy;
    }
    return any;
}

const OrrDisPdu *hear(Station *station) {
    UNTIL(station->taken < station->heard.count);
    const Heard *heard = station->heard.items[station->taken++];
    return decode(heard->bytes, heard->size, false)->pdus;
}

uint64_t counted(OrrGateway *gateway, OrrGatewayWay way, int type, OrrGatewayFate fate) {
    return orr_gateway_counts(gateway)->fates[way][type][fate];
}

bool is_same_pdu(const OrrDisPdu *one, const OrrDisPdu *other) {
    static uint8_t bytes[2][ORR_DIS_LARGEST];
    size_t size = orr_dis_encode(one, bytes[0], sizeof bytes[0], &error);
    return size && size == orr_dis_encode(other, bytes[1], sizeof bytes[1], &error) &&
           memcmp(bytes[0], bytes[1], size) == 0;
}

void assert_same_pdu(const OrrDisPdu *found, const OrrDisPdu *expected) {
    if (is_same_pdu(found, expected)) return;
    fprintf(stderr, "found    %s\n", json_text(found));
    fprintf(stderr, "expected %s\n", json_text(expected));
    fail();
}

OrrDisPdu tank(uint16_t number) {
    return (OrrDisPdu){7, 1, ORR_DIS_ENTITY_STATE, .timestamp = 0x1000,
                       .entity_state = {{1, 2, number},
                                        ORR_DIS_FRIENDLY,
                                        .entity_type = {1, 1, 225, 1, 1, 3},
                                        .location = {6378137, 10, 20},
                                        .algorithm = ORR_DIS_STATIC,
                                        .marking = orr_dis_marking("TANK")}};
}

OrrDisPdu shot(uint16_t number) {
    return (OrrDisPdu){7, 1, ORR_DIS_FIRE, .timestamp = 2U * number,
                       .fire = {{1, 2, 3},
                                {1, 2, 4},
                                .event = {1, 2, number},
                                .munition_type = {2, 2, 225, 2},
                                .burst.quantity = 1}};
}

void turn(double start) {
    if (orr_dis_now() > start + PATIENCE) fail_msg("it never happened; the log has\n%s", world.log);
    bool busy = watch();
    for (size_t i = 0; i < world.station_count; i++) busy |= listen_at(&world.stations[i]);
    double wait = busy || orr_dis_now() < start + 0.01 ? 0 : 0.002;
    for (size_t i = 0; i < world.gateway_count; i++)
        MUST(orr_gateway_step(world.gateways[i], wait, &error));
    if (!busy) usleep(50);
}
