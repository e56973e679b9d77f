/* When a run uses the network, and what it does in each of the pilot's calls. */
#include "base/fail.h"
#include "kernel/model.h"
#include "link/exercise/exercise.h"
#include "net/udp.h"
#include "study/plan.h"

#include <orrery/text.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void exercise_notify(const Exercise *exercise, const char *format, ...) {
    if (!exercise->options.on_notice) return;
    char text[512] = "DIS: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    exercise->options.on_notice(exercise->options.user, text);
}

/* The network */

/* Only one program can listen on a port of the loopback address, and that is whoever it sends to.
 */
static OrrDisEndpoint usual_listener(const UdpAddress *address) {
    OrrDisEndpoint to = udp_endpoint(address);
    bool four = udp_is_four(&to);
    const uint8_t *quad = to.address + 12;
    if (four ? quad[0] >> 4 == 0xe : to.address[0] == 0xff) return to;
    if (four ? quad[0] == 127 : IN6_IS_ADDR_LOOPBACK(&address->six.sin6_addr)) {
        bool is_broadcast = four && quad[1] == 255 && quad[2] == 255 && quad[3] == 255;
        if (!is_broadcast) to.port++;
        return to;
    }
    memset(to.address + (four ? 12 : 0), 0, four ? 4 : sizeof to.address);
    return to;
}

static bool open_network(Exercise *exercise, OrrError *error) {
    const OrrExercise *settings = exercise->settings;
    UdpAddress address;
    if (!udp_resolve(settings->address, &address, error)) return fail_within(error, "dis.address");
    OrrDisText usual = orr_dis_endpoint_text(usual_listener(&address));
    const char *listen = settings->listen ? settings->listen : usual.text;
    exercise->listens = strcmp(listen, "none") != 0;
    if (settings->wait_for_start && !exercise->listens)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "dis.wait_for_start: it could never hear the start; let it `listen`");
    exercise->link = orr_dis_open(
        &(OrrDisLinkOptions){exercise->listens ? listen : NULL, settings->address,
                             settings->interface, (int)settings->hops, (size_t)settings->bundle},
        error);
    if (!exercise->link) return fail_within(error, "dis");
    OrrDisEndpoint own = orr_dis_listening_on(exercise->link);
    exercise_notify(exercise, "exercise %d, as %d:%d; sending to %s%s%s%s", (int)settings->exercise,
                    (int)settings->site, (int)settings->application,
                    orr_dis_endpoint_text(udp_endpoint(&address)).text,
                    exercise->listens ? ", listening on " : "",
                    exercise->listens ? orr_dis_endpoint_text(own).text : "",
                    settings->wait_for_start ? "; waiting for a Start/Resume PDU" : "");
    if (exercise->listens && exercise->options.on_listening)
        exercise->options.on_listening(exercise->options.user, own);
    if (!exercise->options.has_pace) orr_pilot_set_speed(exercise->pilot, 1);
    return true;
}

/* The pilot's calls */

static void begin(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Exercise *exercise = state;
    (void)voyage;
    if (exercise->link || exercise->settings->absolute) exercise->origin = orr_dis_now();
    if (exercise->link && exercise->settings->wait_for_start)
        orr_pilot_pause_at(pilot, exercise->settings->announced);
}

static void effect(void *state, const OrrEffect *made) {
    if (made->kind == ORR_EFFECT_DATA && strcmp(made->channel, ORR_EXERCISE_CHANNEL) == 0)
        exercise_send(state, made);
}

/* A saved run joins the exercise once it has been restored. */
static void join_late(Exercise *exercise, const OrrPilotStatus *status) {
    OrrError error;
    if (!open_network(exercise, &error)) {
        exercise->wants_network = false;
        orr_pilot_fail(exercise->pilot, &error);
        return;
    }
    exercise->origin = orr_dis_now() - status->seconds;
    exercise->frozen_time = status->seconds;
    exercise_thaw(exercise);
}

static OrrTime permit(void *state, OrrPilot *pilot, const OrrVoyage *voyage, OrrTime wanted) {
    Exercise *exercise = state;
    (void)voyage;
    OrrPilotStatus status = orr_pilot_status(pilot);
    if (status.replaying || exercise->is_answering) return wanted;
    if (exercise->capture) return hear_capture(exercise, &status, wanted);
    if (exercise->wants_network && !exercise->link) {
        join_late(exercise, &status);
        return status.time;
    }
    if (exercise->frozen_since > 0) exercise_thaw(exercise);
    return exercise->listens ? hear_network(exercise, &status, wanted) : wanted;
}

static void turn(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    Exercise *exercise = state;
    (void)voyage;
    if (!exercise->link) return;
    exercise_flush(exercise);
    OrrPilotStatus status = orr_pilot_status(pilot);
    if (status.paused) exercise_stay_frozen(exercise, status.seconds);
    if (status.paused && exercise->listens) hear_while_frozen(exercise, &status);
    exercise_obey(exercise, &status);
}

static void ending(void *state, OrrPilot *pilot, const OrrVoyage *voyage) {
    (void)pilot;
    (void)voyage;
    ((Exercise *)state)->is_ending = true;
}

static void report(const Exercise *exercise) {
    exercise_notify(exercise, "%s PDUs %s, and %s taken in",
                    orr_count_text(exercise->sent_count).text, exercise->link ? "sent" : "made",
                    orr_count_text(exercise->taken).text);
    uint64_t dropped = exercise->link ? orr_dis_counts(exercise->link).dropped : 0;
    if (dropped)
        exercise_notify(exercise,
                        "%s datagrams were lost, because they came faster than the run took them",
                        orr_count_text(dropped).text);
    if (exercise->damaged)
        exercise_notify(exercise, "%s damaged PDUs were left out",
                        orr_count_text(exercise->damaged).text);
    if (exercise->foreign)
        exercise_notify(exercise,
                        "%s PDUs were of other exercises, such as %d; `dis.exercise` is %d",
                        orr_count_text(exercise->foreign).text, exercise->foreign_exercise,
                        (int)exercise->settings->exercise);
}

/* A file that nothing was written to is not kept. */
static bool close_recording(Exercise *exercise, bool sound, OrrError *error) {
    if (!exercise->records) return true;
    exercise->records = false;
    dis_recording_writing.release(&exercise->recording);
    return dis_sink_close(&exercise->recording, sound, true, &(OrrDisTotals){0}, error);
}

static void end(void *state, OrrPilot *pilot, const OrrVoyage *voyage, const OrrResult *result) {
    Exercise *exercise = state;
    (void)voyage;
    OrrError error;
    exercise_flush(exercise);
    if (exercise->link || exercise->capture || exercise->records) report(exercise);
    if (result && !close_recording(exercise, true, &error)) orr_pilot_fail(pilot, &error);
    exercise->wants_network = exercise->listens = false;
    orr_dis_close(exercise->link);
    orr_dis_capture_close(exercise->capture);
    exercise->link = NULL;
    exercise->capture = NULL;
}

static void close_exercise(void *state) {
    Exercise *exercise = state;
    close_recording(exercise, false, &(OrrError){0});
    orr_dis_close(exercise->link);
    orr_dis_capture_close(exercise->capture);
    orr_dis_table_destroy(exercise->held);
    for (size_t i = 0; i < exercise->sent.count; i++)
        free((void *)exercise->sent.items[i].state.parameters);
    free(exercise->sent.items);
    free(exercise->relayed.entries);
    free(exercise);
}

/* Attaching */

static bool open_files(Exercise *exercise, OrrError *error) {
    const OrrExerciseOptions *options = &exercise->options;
    if (options->play) exercise->capture = orr_dis_capture_open(options->play, 0, error);
    if (options->play && !exercise->capture) return false;
    if (!options->record) return true;
    exercise->job = (OrrDisJob){.capture = options->play,
                                .format = ORR_DIS_PCAP,
                                .path = options->record,
                                .replace = options->replace};
    exercise->records = true;
    return dis_sink_open(&exercise->recording, &exercise->job, DIS_STREAMED, error) &&
           dis_recording_writing.begin(&exercise->recording, error);
}

static bool check_model(const Exercise *exercise, const OrrModel *model, OrrError *error) {
    const OrrExercise *settings = exercise->settings;
    if (orr_model_entity_count(model) > settings->entity_limit)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "dis.applications: the platforms and all that can be fired need more "
                          "entity numbers; each application has 65,533, so give more than %d",
                          (int)settings->applications);
    return true;
}

static bool prepare(Exercise *exercise, const OrrStudy *study, OrrError *error) {
    const OrrExerciseOptions *options = &exercise->options;
    const OrrModel *model = study->cases->model;
    bool replaying = orr_pilot_status(exercise->pilot).replaying;
    bool is_offline = options->offline || options->play;
    exercise->wants_network = !is_offline && (study->job_count == 1 || options->has_pace);
    if (!exercise->wants_network && !replaying && orr_model_until(model) == ORR_NEVER)
        return FAIL_INPUT(error, (OrrPlace){0},
                          "heartbeats never end, so without the network this would run for ever; "
                          "give `until`");
    if (!exercise->wants_network && !is_offline && !replaying)
        exercise_notify(exercise,
                        "a study of several runs stays off the network; with --realtime, its "
                        "first run joins the exercise");
    exercise->held = orr_dis_table_create(
        &(OrrDisTableOptions){.smoothing = -1, .capacity = (size_t)exercise->settings->limit + 1},
        error);
    return exercise->held && check_model(exercise, model, error) && open_files(exercise, error) &&
           (replaying || !exercise->wants_network || open_network(exercise, error));
}

static const Component *service_of(const OrrModel *model, OrrError *error) {
    OrrPort port;
    if (!orr_model_find_port(model, ORR_EXERCISE_COMPONENT, ORR_EXERCISE_EVENT, &port, error))
        return NULL;
    return model->handlers[port.handler].component;
}

bool orr_exercise_attach(OrrPilot *pilot, const OrrStudy *study, const OrrExerciseOptions *options,
                         OrrError *error) {
    const OrrModel *model = study->cases->model;
    const OrrExercise *settings = orr_model_service(model, &orr_dis_type);
    if (!settings)
        return !(options->play || options->record) ||
               FAIL_INPUT(error, (OrrPlace){0},
                          "the scenario sends and takes no PDUs; add the key `dis` to it");
    /* Of a federation's sites, only the one with the platforms takes part. */
    const Component *service = service_of(model, error);
    if (!service || service->group->remote) return service != NULL;
    Exercise *exercise = calloc(1, sizeof *exercise);
    if (!exercise) return fail_memory(error);
    exercise->options = *options;
    exercise->pilot = pilot;
    exercise->settings = settings;
    exercise->ticks_per_second = orr_model_ticks_per_second(model);
    exercise->capture_start = NAN;
    exercise->answered = -1;
    bool ready = prepare(exercise, study, error);
    if (!ready && !*error->file)
        orr_error_set(error, error->kind, service->place, "%s", error->message);
    if (!ready || !(exercise->wants_network || exercise->capture || exercise->records)) {
        close_exercise(exercise);
        return ready;
    }
    OrrPeer peer = {exercise,
                    .holds_open = exercise->wants_network,
                    .begin = begin,
                    .effect = effect,
                    .turn = turn,
                    .permit = permit,
                    .ending = ending,
                    .end = end,
                    .close = close_exercise};
    return orr_pilot_add_peer(pilot, &peer, error);
}
