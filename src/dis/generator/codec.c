/* Writes a decoder and an encoder for each layout, as calls of reader.h and writer.h. A run of
 * members of fixed size is checked against the end once, and then moved without any test. */
#include "dis/generator/layout.h"

/* The two directions differ only in these words. */
typedef struct Direction {
    const char *verb; /* of the functions that check */
    const char *move; /* of those that do not */
    const char *cursor;
    const char *bytes; /* what is constant */
    const char *record;
} Direction;

static const Direction reading = {"read", "get", "DisReader", "const ", ""};
static const Direction writing = {"write", "put", "DisWriter", "", "const "};

typedef struct Job {
    FILE *out;
    const Direction *way;
    const Layout *layout;
} Job;

static const Member *marked(const Layout *layout, Mark mark) {
    for (size_t i = 0; i < layout->member_count; i++) {
        if (layout->members[i].marks[mark]) return &layout->members[i];
    }
    return NULL;
}

static size_t offset_of(const Layout *layout, const Member *member) {
    size_t offset = 0;
    for (const Member *before = layout->members; before < member; before++) {
        offset += member_size(before);
    }
    return offset;
}

static void write_moves(const Job *job, const Member *first, const Member *end) {
    size_t offset = 0;
    for (const Member *member = first; member < end; offset += member_size(member++)) {
        const char *move = job->way->move;
        if (member_is_bytes(member)) {
            fprintf(job->out, "    %s_bytes(at + %zu, self->%s, %zu);\n", move, offset,
                    member->name, member->array);
            continue;
        }
        for (size_t i = 0; i < (member->array ? member->array : 1); i++) {
            fprintf(job->out, "    %s_%s(at + %zu, &self->%s%s);\n", move, member->layout->name,
                    offset + i * member->layout->least, member->name,
                    member->array ? text_of("[%zu]", i) : "");
        }
    }
}

static void write_call(const Job *job, const char *helper, const char *arguments,
                       const Member *member) {
    fprintf(job->out, "    if (!dis_%s_%s(wire, %s, \"%s\")) return false;\n", job->way->verb,
            helper, arguments, member->name);
}

static void write_run(const Job *job, const Member *first, const Member *end) {
    size_t size = offset_of(job->layout, end) - offset_of(job->layout, first);
    write_call(job, "room", text_of("%zu", size), first);
    fprintf(job->out, "    at = wire->at;\n    wire->at = at + %zu;\n", size);
    write_moves(job, first, end);
    for (const Member *member = first; member < end; member++) {
        const char *plus = member->marks[MARK_PLUS];
        const char *length = member->marks[MARK_LENGTH];
        if (plus) {
            write_call(job, "plus",
                       text_of("&self->%s, %s", member->name, translate(job->layout, plus)),
                       member);
        }
        if (length && job->way == &reading) {
            write_call(job, "frame",
                       text_of("start, self->%s, &self->length_error, (DisFrame){%s}", member->name,
                               translate(job->layout, length)),
                       member);
        }
    }
}

static void write_list(const Job *job, const Member *member) {
    const char *count = translate(job->layout, member->count);
    const char *list = text_of("%sself->%s", job->way == &reading ? "&" : "", member->name);
    const char *type = member->layout->name;
    const char *item = text_of("sizeof(%s), %s_%s", type, job->way->verb, type);
    bool rest = member->marks[MARK_REST] && job->way == &reading;
    if (member->marks[MARK_BITS]) count = text_of("((size_t)%s + 7) / 8", count);
    if (rest && member_is_bytes(member)) {
        fprintf(job->out, "    dis_read_rest(wire, %s, &%s);\n", list, count);
    } else if (rest) {
        bool framed = marked(job->layout, MARK_LENGTH);
        write_call(job, "all", text_of("%s, &%s, %s, %d", list, count, item, framed), member);
    } else if (member_is_bytes(member)) {
        write_call(job, "bytes", text_of("%s, (size_t)(%s)", list, count), member);
    } else {
        const char *least = job->way == &reading ? text_of(", %zu", member->layout->least) : "";
        write_call(job, "list", text_of("%s, (size_t)(%s), %s%s", list, count, item, least),
                   member);
    }
}

static void write_member(const Job *job, const Member *member) {
    if (member->count) {
        write_list(job, member);
    } else if (member->marks[MARK_ALIGN]) {
        const char *alignment = translate(job->layout, member->marks[MARK_ALIGN]);
        write_call(job, "padding", text_of("start, %s, self->%s", alignment, member->name), member);
    } else if (member->layout->fixed) {
        write_run(job, member, member + 1);
    } else {
        fprintf(job->out, "    if (!%s_%s(wire, &self->%s)) return false;\n", job->way->verb,
                member->layout->name, member->name);
    }
}

/* Returns the next member. */
static const Member *write_step(const Job *job, const Member *member, const Member *end) {
    const Member *next = member + 1;
    if (member_is_fixed(member)) {
        while (next < end && member_is_fixed(next)) next++;
        write_run(job, member, next);
    } else if (member->marks[MARK_PDU]) {
        while (next < end && next->marks[MARK_PDU]) next++;
        fprintf(job->out, "    if (!dis_%s_body(wire)) return false;\n", job->way->verb);
    } else if (member->condition) {
        fprintf(job->out, "    if (%s) {\n", translate(job->layout, member->condition));
        write_member(job, member);
        fputs("    }\n", job->out);
    } else if (!member->marks[MARK_UNSENT]) {
        write_member(job, member);
    }
    return next;
}

/* A length is known only now, when the record has ended. */
static void write_lengths(const Job *job) {
    const Member *words = marked(job->layout, MARK_WORDS);
    const Member *length = marked(job->layout, MARK_LENGTH);
    if (words) {
        fprintf(job->out, "    dis_%s_words(wire, start, &self->length_error);\n", job->way->verb);
    }
    if (length && job->way == &reading) fputs("    wire->end = end;\n", job->out);
    if (length && job->way == &writing) {
        write_call(job, "frame",
                   text_of("start, %zu, %zu, self->length_error, (DisFrame){%s}",
                           offset_of(job->layout, length), member_size(length),
                           translate(job->layout, length->marks[MARK_LENGTH])),
                   length);
    }
}

static void write_fixed(const Job *job) {
    const Direction *way = job->way;
    const Layout *layout = job->layout;
    if (!layout->scalar) {
        fprintf(job->out, "DIS_MOVER %s_%s(%suint8_t *at, %s%s *self) {\n", way->move, layout->name,
                way->bytes, way->record, layout->name);
        write_moves(job, layout->members, layout->members + layout->member_count);
        fputs("}\n", job->out);
    }
    fprintf(job->out,
            "DIS_CODER %s_%s(%s *wire, %svoid *record) {\n"
            "    if (!dis_%s_room(wire, %zu, \"%s\")) return false;\n"
            "    %s_%s(wire->at, record);\n"
            "    wire->at += %zu;\n"
            "    return true;\n}\n",
            way->verb, layout->name, way->cursor, way->record, way->verb, layout->least,
            layout->scalar ? "value" : layout->members[0].name, way->move, layout->name,
            layout->least);
}

static void write_variable(const Job *job) {
    const Direction *way = job->way;
    const Layout *layout = job->layout;
    fprintf(job->out,
            "DIS_CODER %s_%s(%s *wire, %svoid *record) {\n"
            "    %s%s *self = record;\n"
            "    DIS_SPARE const OrrDisPdu *pdu = wire->pdu;\n"
            "    DIS_SPARE %suint8_t *start = wire->at, *end = wire->end, *at;\n",
            way->verb, layout->name, way->cursor, way->record, way->record, layout->name,
            way->bytes);
    if (way == &reading && (marked(layout, MARK_IF) || marked(layout, MARK_ALIGN))) {
        fputs("    memset(self, 0, sizeof *self);\n", job->out);
    }
    const Member *end = layout->members + layout->member_count;
    for (const Member *member = layout->members; member < end;) {
        member = write_step(job, member, end);
    }
    write_lengths(job);
    fputs("    return true;\n}\n", job->out);
}

static void write_types(FILE *out, const Layout *pdu) {
    fputs("const DisType dis_types[UINT8_MAX + 1] = {\n", out);
    for (const Member *body = pdu->members; body < pdu->members + pdu->member_count; body++) {
        if (!body->marks[MARK_PDU]) continue;
        fprintf(out, "    [%s] = {%s, \"%s\", read_%s, write_%s},\n", type_constant(body),
                body->marks[MARK_PDU], body->name, body->layout->name, body->layout->name);
    }
    fputs("};\n"
          "bool dis_read_pdu(DisReader *wire) { return read_OrrDisPdu(wire, wire->pdu); }\n"
          "bool dis_write_pdu(DisWriter *wire) { return write_OrrDisPdu(wire, wire->pdu); }\n",
          out);
}

void write_codec(FILE *out, const Layouts *layouts) {
    fputs("#include \"dis/codec/reader.h\"\n#include \"dis/codec/writer.h\"\n"
          "#define DIS_SPARE __attribute__((unused))\n"
          "#define DIS_MOVER DIS_SPARE __attribute__((always_inline)) static inline void\n"
          "#define DIS_CODER DIS_SPARE static inline bool\n",
          out);
    for (size_t i = 0; i < layouts->count; i++) {
        const Layout *layout = &layouts->items[i];
        (layout->fixed ? write_fixed : write_variable)(&(Job){out, &reading, layout});
        (layout->fixed ? write_fixed : write_variable)(&(Job){out, &writing, layout});
    }
    write_types(out, &layouts->items[layouts->count - 1]);
}
