/* The clients of a feed, without their sockets: what they ask, and what each is sent next. The
 * caller keeps these calls from running at once. */
#ifndef LIVE_AUDIENCE_H
#define LIVE_AUDIENCE_H

#include "live/board.h"

enum { MOST_CLIENTS = 32, LONGEST_REQUEST = 64 << 10, MOST_OPEN_REQUESTS = 16 };

typedef struct Reply {
    struct Reply *next;
    uint64_t after; /* the changes up to this one are sent first */
    char text[];
} Reply;

typedef struct Viewer {
    uint64_t number; /* 0 in a free place */
    void *stream;    /* the caller's */
    struct Audience *audience;
    Board *board;
    bool greeted;
    json_t *subscription;
    BoardReader reader;
    Reply *replies;
    size_t open_requests; /* whose replies have not been sent */
    bool rationed;        /* it gives credit for the changes that it is ready for */
    int64_t credit;       /* in messages; below 0 after some that could not wait */
    double behind_since;  /* on the wall clock; 0 if it has caught up */
} Viewer;

typedef struct Petition {
    LiveRequest request;
    json_t *message;
    struct Petition *next;
} Petition;

/* Starts zeroed but for `board`. */
typedef struct Audience {
    Board *board; /* for those who come from now on */
    Viewer viewers[MOST_CLIENTS];
    size_t count;
    uint64_t admitted;
    Petition *first;
    Petition *last;
    size_t waiting;
    const char *refusal; /* once the source takes no more requests */
    bool parting;        /* nobody is waited for any more */
    Draft draft;
} Audience;

/* NULL if there is no room. */
Viewer *audience_admit(Audience *audience, void *stream);
void audience_dismiss(Viewer *viewer);
Viewer *audience_find(Audience *audience, uint64_t number);
void audience_free(Audience *audience);

/* Takes one message. */
void viewer_hear(Viewer *viewer, const char *text, size_t size);

bool viewer_has_news(const Viewer *viewer);

/* False if there is nothing to send yet, though there may still be news. */
bool viewer_write(Viewer *viewer, Draft *message);

LiveRequest *audience_take_request(Audience *audience);

/* Frees the request. `error` is NULL if all is well. `members` may be NULL. */
void audience_answer(Audience *audience, LiveRequest *request, const json_t *members,
                     const char *error);

/* Refuses the requests that wait, and all later ones. */
void audience_refuse_all(Audience *audience, const char *reason);

#endif
