#include "results/report.h"

#include <string.h>

/* Only a '<' can end a script element or change how it is read. JSON has one only inside a
 * string, where an escape means the same. */
void report_write_page(FILE *stream, const char *json, bool with_coastlines) {
    fputs(report_page_head, stream);
    for (const char *bracket = strchr(json, '<'); bracket; bracket = strchr(json, '<')) {
        fwrite(json, 1, (size_t)(bracket - json), stream);
        fputs("\\u003c", stream);
        json = bracket + 1;
    }
    fputs(json, stream);
    if (with_coastlines) fputs(report_page_coastlines, stream);
    fputs(report_page_tail, stream);
}
