// The calls of GeographicLib, which works in degrees and throws.
#include <GeographicLib/Geocentric.hpp>
#include <GeographicLib/Geodesic.hpp>
#include <GeographicLib/MGRS.hpp>
#include <GeographicLib/UTMUPS.hpp>
#include <cstdio>

#include <orrery/geo.h>

using namespace GeographicLib;

namespace {

// To the nearest 0.1 micrometre, so that a place given in degrees on the edge of a zone, or at a
// pole, is on it again after its round trip through radians.
double degrees(double radians) { return std::nearbyint(radians / ORR_DEGREE * 1e12) / 1e12; }

template <typename Work> bool attempt(OrrError *error, const char *what, Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &failure) {
        return orr_error_set(error, ORR_ERROR_INPUT, OrrPlace{}, "%s: %s", what, failure.what());
    }
}

// GeographicLib passes NaN through, as a zone and a grid reference that are called invalid.
void require_numbers(double first, double second) {
    if (!std::isfinite(first + second)) throw GeographicErr("a coordinate is not a number");
}

OrrUtm project(OrrGeodetic place) {
    require_numbers(place.latitude, place.longitude);
    OrrUtm utm{};
    UTMUPS::Forward(degrees(place.latitude), degrees(place.longitude), utm.zone, utm.north,
                    utm.easting, utm.northing);
    return utm;
}

OrrGeodetic unproject(OrrUtm utm) {
    OrrGeodetic place{};
    UTMUPS::Reverse(utm.zone, utm.north, utm.easting, utm.northing, place.latitude,
                    place.longitude);
    require_numbers(place.latitude, place.longitude);
    return {place.latitude * ORR_DEGREE, place.longitude * ORR_DEGREE, 0};
}

} // namespace

OrrVector orr_geocentric(OrrGeodetic place) {
    OrrVector position{};
    Geocentric::WGS84().Forward(degrees(place.latitude), degrees(place.longitude), place.height,
                                position.x, position.y, position.z);
    return position;
}

OrrGeodetic orr_geodetic(OrrVector position) {
    OrrGeodetic place{};
    Geocentric::WGS84().Reverse(position.x, position.y, position.z, place.latitude, place.longitude,
                                place.height);
    return {place.latitude * ORR_DEGREE, place.longitude * ORR_DEGREE, place.height};
}

OrrCourse orr_course(OrrGeodetic from, OrrGeodetic to) {
    OrrCourse course{};
    double on_arrival = 0;
    Geodesic::WGS84().Inverse(degrees(from.latitude), degrees(from.longitude), degrees(to.latitude),
                              degrees(to.longitude), course.distance, course.bearing, on_arrival);
    return {course.distance, course.bearing * ORR_DEGREE};
}

OrrGeodetic orr_destination(OrrGeodetic from, OrrCourse course) {
    OrrGeodetic to{};
    Geodesic::WGS84().Direct(degrees(from.latitude), degrees(from.longitude),
                             degrees(course.bearing), course.distance, to.latitude, to.longitude);
    return {to.latitude * ORR_DEGREE, to.longitude * ORR_DEGREE, from.height};
}

bool orr_to_utm(OrrGeodetic place, OrrUtm *utm, OrrError *error) {
    return attempt(error, "this place has no UTM coordinates", [&] { *utm = project(place); });
}

bool orr_from_utm(OrrUtm utm, OrrGeodetic *place, OrrError *error) {
    return attempt(error, "these are not UTM coordinates", [&] { *place = unproject(utm); });
}

bool orr_to_mgrs(OrrGeodetic place, int digits, OrrMgrs *mgrs, OrrError *error) {
    return attempt(error, "this place has no MGRS reference", [&] {
        if (digits < 0) throw GeographicErr("the number of digits is negative");
        OrrUtm utm = project(place);
        std::string text;
        MGRS::Forward(utm.zone, utm.north, utm.easting, utm.northing, degrees(place.latitude),
                      digits, text);
        std::snprintf(mgrs->text, sizeof mgrs->text, "%s", text.c_str());
    });
}

bool orr_from_mgrs(const char *text, OrrGeodetic *place, OrrError *error) {
    return attempt(error, "this is not an MGRS reference", [&] {
        std::string compact;
        for (const char *letter = text; *letter; letter++) {
            if (*letter != ' ' && *letter != '\t') compact += *letter;
        }
        OrrUtm utm{};
        int digits = 0;
        MGRS::Reverse(compact, utm.zone, utm.north, utm.easting, utm.northing, digits);
        *place = unproject(utm);
    });
}
