/* What a study makes of the rows and the agreed metrics of table.h, for one of its cases. Times are
 * seconds from the start, and NaN is no value. Every list may be empty. */
#ifndef ORRERY_ACCOUNT_H
#define ORRERY_ACCOUNT_H

#include <orrery/run.h>

/* In place of a metric's position. */
#define ORR_NO_METRIC SIZE_MAX

/* Bounds for one case, and for all cases of a study together, which share them equally. */
enum {
    ORR_MAX_ORDERS = 100000, /* also of moves */
    ORR_MAX_STUDY_ORDERS = 2000000,
    ORR_MAX_FINDINGS = 1000, /* of problems, and again of others */
    ORR_MAX_DETAIL_ROWS = 50000,
    ORR_MAX_STUDY_DETAIL_ROWS = 1000000,
    ORR_MAX_DETAILED_CASES = 100,
};

typedef enum OrrFigure {
    ORR_THROUGHPUT,
    ORR_LEAD_TIME,
    ORR_LEAD_TIME_P50,
    ORR_LEAD_TIME_P90,
    ORR_LEAD_TIME_P95,
    ORR_ON_TIME,
    ORR_FILL_RATE,
    ORR_WIP,
    ORR_COST,
    ORR_FIGURE_COUNT,
} OrrFigure;

/* "throughput", "lead_time" and so on. */
ORR_API const char *orr_figure_name(OrrFigure figure);

typedef struct OrrFigures {
    const char *entity;
    const char *component; /* "" for the entity's totals */
    const char *product;   /* "" for all of them */
    size_t metrics[ORR_FIGURE_COUNT];
} OrrFigures;

typedef enum OrrShare {
    ORR_SHARE_BUSY,
    ORR_SHARE_BLOCKED,
    ORR_SHARE_STARVED,
    ORR_SHARE_DOWN,
    ORR_SHARE_SETUP,
    ORR_SHARE_OFF,
    ORR_SHARE_BOTTLENECK, /* not a state */
    ORR_SHARE_COUNT,
} OrrShare;

/* "busy", "blocked" and so on. */
ORR_API const char *orr_share_name(OrrShare share);

/* Whether a metric's name marks it as a share of something, which is shown in percent. */
ORR_API bool orr_is_share(const OrrMetricInfo *metric);

typedef struct OrrMachineShares {
    const char *name;
    size_t metrics[ORR_SHARE_COUNT];
} OrrMachineShares;

/* What a model shows before it runs. */
typedef struct OrrOutline {
    ORR_LIST_OF(OrrFigures) figures; /* an entity's totals and their products, then its others */
    ORR_LIST_OF(OrrMachineShares) machines;
    bool ranks_bottlenecks; /* some machine reports `bottleneck` */
} OrrOutline;

/* The components between which parts flow or, if they are too many, the entities. */
enum { ORR_MAX_DIAGRAM_NODES = 3000, ORR_MAX_DIAGRAM_EDGES = 6000 };

typedef struct OrrDiagram {
    ORR_LIST_OF(OrrGraphNode) nodes; /* an entity has the name "" and the type "entity" */
    ORR_LIST_OF(OrrEdge) edges;
    size_t omitted_nodes;
} OrrDiagram;

typedef struct OrrBottleneck {
    const OrrMachineShares *machine;
    double share; /* its `bottleneck`, or else busy + setup + down */
    double half_width;
} OrrBottleneck;

typedef struct OrrOrderForecast {
    const char *component;
    const char *order;
    const char *product;
    double quantity; /* these three as in its first replication */
    double released;
    double due;
    double finish_mean; /* over the replications in which it was finished */
    double finish_p50;  /* over all; none if it was not finished in that many */
    double finish_p90;
    double finished; /* shares of the replications */
    double late;
    uint32_t replications; /* that had it */
} OrrOrderForecast;

/* Means over the replications. */
typedef struct OrrMoveTotal {
    const char *component;
    const char *from;
    const char *to;
    const char *carrier;
    double trips;
    double distance;
} OrrMoveTotal;

typedef struct OrrCaseFinding {
    const char *entity;
    const char *kind;
    bool problem;
    const char *subject;
    const char *waits_for;
    const char *text;
    double time;
    uint32_t replication;  /* the first in which the entity had one of this kind */
    uint32_t replications; /* how many had */
} OrrCaseFinding;

typedef struct OrrLane {
    const char *machine;
    int64_t unit;
} OrrLane;

typedef struct OrrInterval {
    size_t lane;
    double start;
    double end;
    const char *state;
    const char *product;
    const char *part;
} OrrInterval;

enum { ORR_MAX_TRAILS = 12, ORR_MAX_TRAIL_POINTS = 1000, ORR_MAX_SHAPES = 12 };

typedef struct OrrTrailPoint {
    double time;
    double value;
} OrrTrailPoint;

/* A series, thinned evenly in time. */
typedef struct OrrTrail {
    const char *name;
    const char *unit;
    ORR_LIST_OF(OrrTrailPoint) points;
} OrrTrail;

typedef struct OrrMetricShape {
    size_t metric;
    OrrShape shape;
} OrrMetricShape;

/* What is kept of the tables of picture.h. Each has its own bound, which the first so many cases
 * of a study share. */
enum { ORR_MAX_PICTURED_CASES = 50 };

typedef enum OrrLayerKind {
    ORR_LAYER_SIGNALS,
    ORR_LAYER_SCHEDULE,
    ORR_LAYER_MARKS,
    ORR_LAYER_POSITIONS,
    ORR_LAYER_SCENERY,
    ORR_LAYER_HOPS,
    ORR_LAYER_OBJECTS,
    ORR_LAYER_WAYPOINTS,
    ORR_LAYER_SENSORS,
    ORR_LAYER_DETECTIONS,
    ORR_LAYER_TRACKS,
    ORR_LAYER_SHOTS,
    ORR_LAYER_STATIONS, /* from here on, only `orrery view` draws them */
    ORR_LAYER_TRIPS,
    ORR_LAYER_COUNT,
} OrrLayerKind;

/* Rows that follow one another and belong together: those of a signal, a processor or network, a
 * node, an object or a track. */
typedef struct OrrStrand {
    size_t count;
    double end; /* rows from this time on were left out; infinite if none were */

    /* From `thinned_from` on, only the outline of each `grain` seconds is kept, if that is not 0.
     */
    double thinned_from;
    double grain;
    double sample; /* one row in so many is kept, at random; 1 for all */
} OrrStrand;

/* Every row begins with these. The subject is its table's first column, as a full name. */
enum { ORR_CELL_TIME, ORR_CELL_COMPONENT, ORR_CELL_SUBJECT, ORR_MAX_LAYER_COLUMNS = 12 };

/* The other columns are the table's, but `at` and `offset` have gone into the time. The schedule
 * has intervals, lane by lane, with their `duration`; it is "idle" between them. */
typedef struct OrrLayer {
    const char *name;
    size_t width;
    OrrColumn columns[ORR_MAX_LAYER_COLUMNS]; /* their offsets mean nothing here */
    size_t count;
    const double *cells; /* row by row. A text is its position in OrrPicture.texts. */
    ORR_LIST_OF(OrrStrand) strands;
    size_t omitted_strands;
} OrrLayer;

/* Entities of one `count`, of which only ORR_MAX_DRAWN_COPIES are drawn. */
typedef struct OrrCrowd {
    const char *name;
    size_t count;
} OrrCrowd;

typedef ORR_LIST_OF(OrrCrowd) OrrCrowds;

typedef struct OrrPicture {
    double end;                      /* of the run */
    ORR_LIST_OF(const char *) texts; /* the first is "" */
    OrrLayer layers[ORR_LAYER_COUNT];
    OrrCrowds crowds;
} OrrPicture;

enum { ORR_MAX_ANSWERS = 1000 };

typedef struct OrrCaseAnswer {
    double time;
    const char *component;
    OrrAnswerRow row; /* no text is NULL */
} OrrCaseAnswer;

typedef struct OrrAccount {
    OrrEpoch epoch;
    OrrOutline outline;
    OrrDiagram diagram;
    ORR_LIST_OF(OrrBottleneck) bottlenecks; /* the worst first; none with a share of 0 */
    ORR_LIST_OF(OrrOrderForecast) orders;   /* those late in most replications first */
    ORR_LIST_OF(OrrMoveTotal) moves;        /* the longest distance first */
    ORR_LIST_OF(OrrCaseFinding) findings;   /* problems first */
    bool cut;                               /* a bound left out some orders, moves or findings */
    ORR_LIST_OF(OrrCaseAnswer) answers;     /* the first rows of the first replication */
    size_t omitted_answers;

    /* Of the first replication, with OrrStudyOptions.detail. */
    double detail_end; /* the intervals and the history reach this far */
    ORR_LIST_OF(OrrLane) lanes;
    ORR_LIST_OF(OrrInterval) intervals; /* in the order of their starts */
    ORR_LIST_OF(OrrTrail) levels;       /* `wip` first, then the fullest */
    ORR_LIST_OF(OrrTrail) series;       /* the first that were recorded */
    size_t omitted_series;
    ORR_LIST_OF(OrrMetricShape) shapes; /* lead and flow times, then the longest waits */
    const OrrPicture *picture;          /* NULL if the model drew nothing */
} OrrAccount;

#endif
