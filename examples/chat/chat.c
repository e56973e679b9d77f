/* A chat federate: `chat NAME [HOST:PORT]`, in the folder of chat.xml. */
#include <orrery/hla.h>
#include <poll.h>
#include <stdio.h>

int main(int argc, char **argv) {
    OrrError error;
    OrrHla *hla = orr_hla_connect(&(OrrHlaOptions){.address = argc > 2 ? argv[2] : NULL}, &error);
    if (!hla) return fprintf(stderr, "%s\n", error.message), 1;
    OrrHlaJoin join = {"Chat", argv[1], .modules = ORR_HLA_MODULES({"chat.xml"}), .create = true};
    OrrHlaHandle say = orr_hla_join(hla, &join) ? orr_hla_interaction_class(hla, "Say") : 0;
    OrrHlaHandle words = say ? orr_hla_parameter(hla, say, "Words") : 0;
    bool well = words && orr_hla_publish_interaction(hla, say) &&
                orr_hla_subscribe_interaction(hla, say, NULL);
    setvbuf(stdin, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (well) puts("Joined. Type to talk; Ctrl-D leaves.");

    OrrHlaCallback heard;
    while (well && (well = orr_hla_next(hla, 0.02, &heard))) {
        char line[1000];
        char encoded[2 * sizeof line + 4];
        if (heard.kind == ORR_HLA_INTERACTION) {
            const char *name = orr_hla_federate_name(hla, heard.federate);
            orr_decode_text(orr_hla_value(heard.values, words), line, sizeof line);
            printf("%s: %s", name ? name : "someone who has left", line);
        }
        if (poll(&(struct pollfd){.events = POLLIN}, 1, 0) < 1) continue;
        if (!fgets(line, sizeof line, stdin)) break;
        OrrBytes text = orr_encode_text(line, encoded, sizeof encoded);
        well = orr_hla_send(hla, say, &(OrrHlaMessage){ORR_HLA_VALUES({words, text})});
    }
    if (!well) fprintf(stderr, "%s\n", orr_error_format(orr_hla_error(hla), (char[999]){0}, 999));
    return orr_hla_disconnect(hla, NULL) && well ? 0 : 1;
}
