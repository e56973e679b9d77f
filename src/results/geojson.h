/* routes.geojson and tracks.geojson, as RFC 7946 has them. docs/results.md lists the properties. */
#ifndef RESULTS_GEOJSON_H
#define RESULTS_GEOJSON_H

#include <orrery/results.h>

/* One feature for each strand of the waypoints or the tracks, in every case. False if there is no
 * memory; the stream's errors are left for the caller to find. */
bool geojson_write(FILE *stream, const OrrStudyResult *study, OrrLayerKind layer);

#endif
