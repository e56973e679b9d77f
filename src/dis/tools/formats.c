/* The names of a job's formats, and the extensions of their files. */
#include "base/array.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"

#include <orrery/dis_tools.h>

#include <string.h>

static OrrDisFormat format_of_file(const char *path, OrrDisFormat usual) {
    static const struct {
        const char *extension;
        OrrDisFormat format;
    } known[] = {{".json", ORR_DIS_JSON},      {".jsonl", ORR_DIS_JSON}, {".xml", ORR_DIS_XML},
                 {".sqlite", ORR_DIS_SQLITE},  {".db", ORR_DIS_SQLITE},  {".pcap", ORR_DIS_PCAP},
                 {".sqlite3", ORR_DIS_SQLITE}, {".cap", ORR_DIS_PCAP},   {".pcapng", ORR_DIS_PCAP}};
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < COUNT_OF(known); i++) {
        if (strcasecmp(extension, known[i].extension) == 0) return known[i].format;
    }
    return usual;
}

bool orr_dis_read_format(const char *name, const char *path, OrrDisFormat *format,
                         OrrError *error) {
    static const char *const names[] = {[ORR_DIS_JSON] = "json",
                                        [ORR_DIS_XML] = "xml",
                                        [ORR_DIS_SQLITE] = "sqlite",
                                        [ORR_DIS_PCAP] = "pcap",
                                        [ORR_DIS_TABLE] = "table"};
    if (!name) {
        *format = format_of_file(path, *format);
        return true;
    }
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&suggestion, names[i]);
        if (strcasecmp(name, names[i]) != 0) continue;
        *format = (OrrDisFormat)i;
        return true;
    }
    return FAIL_INPUT(error, (OrrPlace){0}, "unknown format %s; %s", phrase_quote(name).text,
                      suggestion_text(&suggestion));
}
