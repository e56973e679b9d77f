/* Keeps what a case's first replication draws, within the bounds of layers.h. */
#ifndef STUDY_PICTURE_H
#define STUDY_PICTURE_H

#include "study/plan.h"
#include "study/strand.h"

/* Where the rows go that have one source, subject and key. */
typedef struct Feed {
    double component; /* these two are positions among the texts */
    double subject;
    size_t strand; /* past the last if there was no room for it */
} Feed;

typedef struct Layer {
    Map feeds;
    Map positions; /* of the strands, also of those for which there was no room */
    ARRAY(Strand) strands;
    size_t rows;
    bool ended;
    double end;
} Layer;

/* Starts zeroed but for the first three members. A lack of memory is left in `kept`. */
typedef struct Picture {
    Store *kept; /* the result's */
    const Case *plan;
    size_t case_count;
    double end; /* of the run; the owner sets it */

    Store scratch;
    Map text_positions;
    ARRAY(const char *) texts;
    Layer layers[ORR_LAYER_COUNT];
} Picture;

/* False if the row is of another table. */
bool picture_take(Picture *picture, Row row, OrrTime now);

/* Rows from this time on are missing. The first call for a layer counts. */
void picture_end_layer(Picture *picture, OrrLayerKind layer, double time);

/* Frees its memory. NULL if nothing was drawn. */
const OrrPicture *picture_close(Picture *picture);

#endif
