/* A connection to a managed federation, over which memos come and go. */
#ifndef LINK_FEDERATION_LIAISON_H
#define LINK_FEDERATION_LIAISON_H

#include "link/federation/protocol.h"

#include <orrery/federation.h>
#include <orrery/hla.h>

/* The types of federates, but for the manager's, which is its name. */
#define SITE_TYPE "Orrery site"
#define RESULTS_TYPE "Orrery results"
#define CONTROL_TYPE "Orrery control"

/* Seconds for which a wait goes on before the waiter looks around. */
#define SHORT_WAIT 0.02

/* Starts zeroed. Every call that fails leaves the reason in `error`. */
typedef struct Liaison {
    OrrHla *hla;
    const char *federation;
    double patience;
    bool joined;
    OrrHlaHandle classes[MEMO_KIND_COUNT];
    OrrHlaHandle parameters[MEMO_KIND_COUNT][MEMO_FIELD_COUNT]; /* each once it is needed */
    Region incoming;                                            /* what the last memo points to */
    OrrError error;
} Liaison;

/* The options name the federation, and their texts outlive the liaison. */
bool liaison_connect(Liaison *liaison, const OrrFederationOptions *options);

/* Resigns, destroys the federation if nobody is left in it, and disconnects. */
void liaison_close(Liaison *liaison);

/* Creates the federation if need be, in place of an empty one that may have another object model.
 * `name` may be NULL. */
bool liaison_enter(Liaison *liaison, const char *name, const char *type);
bool liaison_enter_with(Liaison *liaison, const char *name, const char *type,
                        OrrHlaModules modules);

/* Joins a federation that is there, and adds the modules to it. */
bool liaison_join(Liaison *liaison, const char *name, const char *type, OrrHlaModules modules);
bool liaison_join_as(Liaison *liaison, const OrrHlaJoin *join);
bool liaison_resign(Liaison *liaison);

/* Whether the RTI is Orrery's. */
bool liaison_has_own_rti(const Liaison *liaison);

/* Another federate has asked the RTI for a save, which will fail, and until it is over the RTI
 * takes nothing. Whoever cannot wait for that ends it. */
bool liaison_is_saving(const Liaison *liaison);
void liaison_cut_save_short(Liaison *liaison);

void liaison_disable_time(Liaison *liaison);

/* Pipelined. */
bool liaison_enable_time(Liaison *liaison, OrrHlaTime lookahead);
bool liaison_ask_for_members(Liaison *liaison);
bool liaison_subscribe(Liaison *liaison, OrrHlaHandle class, OrrHlaSet attributes);
bool liaison_declare(Liaison *liaison, unsigned published, unsigned subscribed);
bool liaison_declare_class(Liaison *liaison, OrrHlaHandle class, bool inbound);

bool liaison_send(Liaison *liaison, const Memo *memo);

/* Takes the connection's last failure for its own, and is false. */
bool liaison_fail(Liaison *liaison);
bool liaison_failed_with(const Liaison *liaison, const char *exception);

/* Waits for a callback. If it is a memo it is read, and otherwise the memo's kind is
 * MEMO_KIND_COUNT. Points that others announce are achieved here. */
bool liaison_next(Liaison *liaison, double seconds, OrrHlaCallback *callback, Memo *memo);

/* Whether a report of members has one of that name. */
bool is_member(const OrrHlaCallback *report, const char *name);

#define LOSS_WORDS " is lost: it was killed, cut off, or has left without a word"

/* Both return false. */
bool fail_lost(OrrError *error, const char *federate);
bool fail_name_taken(OrrError *error, const char *federate, const char *federation);

/* The same, but `name` is set. */
OrrFederationOptions with_name(const OrrFederationOptions *options);

#endif
