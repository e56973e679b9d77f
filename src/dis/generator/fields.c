/* Writes the tables of fields.h, by which PDUs become text and are searched. */
#include "dis/generator/layout.h"

#include <string.h>

static const char *shape_of(const Member *member) {
    if (member->marks[MARK_PDU]) return "DIS_BODY";
    if (member_is_bytes(member)) return member->count ? "DIS_BYTES" : "DIS_BYTE_ARRAY";
    if (member->count) return "DIS_LIST";
    return member->array ? "DIS_ARRAY" : "DIS_ONE";
}

static int counter_of(const Layout *layout, const Member *member) {
    return member->count ? member_index(layout, member->count, strlen(member->count)) : -1;
}

static bool counts_a_list(const Layout *layout, const Member *member) {
    for (size_t i = 0; i < layout->member_count; i++) {
        if (counter_of(layout, &layout->members[i]) == member - layout->members) return true;
    }
    return false;
}

static void write_function(FILE *out, const Layout *layout, const char *head, const char *code) {
    fprintf(out,
            "static %s(DIS_SPARE const OrrDisPdu *pdu, const void *record) {\n"
            "    DIS_SPARE const %s *self = record;\n    return %s;\n}\n",
            head, layout->name, translate(layout, code));
}

static void write_functions(FILE *out, const Layout *layout, const Member *member) {
    const char *name = text_of("%s_%s", layout->name, member->name);
    if (member->condition) {
        write_function(out, layout, text_of("bool has_%s", name), member->condition);
    }
    if (member->count && counter_of(layout, member) < 0) {
        write_function(out, layout, text_of("uint32_t count_%s", name), member->count);
    }
}

static void write_field(FILE *out, const Layout *layout, const Member *member, int skipped) {
    const char *const *marks = member->marks;
    const char *name = text_of("%s_%s", layout->name, member->name);
    fprintf(out, "    {\"%s\", %zu, %s, offsetof(%s, %s), &dis_layout_%s", member->name,
            strlen(member->name), shape_of(member), layout->name, member->name,
            member->layout->name);
    int counter = counter_of(layout, member);
    if (member->array) fprintf(out, ", .array = %zu", member->array);
    if (counter >= 0) fprintf(out, ", .counter = &fields_%s[%d]", layout->name, counter - skipped);
    if (member->count && counter < 0) fprintf(out, ", .count = count_%s", name);
    if (member->condition) fprintf(out, ", .present = has_%s", name);
    if (marks[MARK_NAMED]) fprintf(out, ", .namer = dis_%s", marks[MARK_NAMED]);
    if (marks[MARK_BITS]) fputs(", .in_bits = true", out);
    if (marks[MARK_TEXT]) fputs(", .text = true", out);
    if (marks[MARK_UNSENT] && counts_a_list(layout, member)) fputs(", .hidden = true", out);
    if (strstr(member->name, "padding") || marks[MARK_UNSENT] ||
        (marks[MARK_REST] && member_is_bytes(member))) {
        fputs(", .quiet = true", out);
    }
    fputs("},\n", out);
}

/* The bodies of all types stand as one field. */
static void write_struct(FILE *out, const Layout *layout) {
    const Member *end = layout->members + layout->member_count;
    for (const Member *member = layout->members; member < end; member++) {
        write_functions(out, layout, member);
    }
    int bodies = 0;
    for (const Member *member = layout->members; member < end; member++) {
        bodies += member->marks[MARK_PDU] != NULL;
    }
    size_t count = layout->member_count - (size_t)(bodies ? bodies - 1 : 0);
    fprintf(out, "static const DisField fields_%s[%zu] = {\n", layout->name, count);
    int skipped = 0;
    for (const Member *member = layout->members; member < end; member++) {
        if (member->marks[MARK_PDU] && member[-1].marks[MARK_PDU]) {
            skipped++;
        } else {
            write_field(out, layout, member, skipped);
        }
    }
    fprintf(out, "};\nconst DisLayout dis_layout_%s = {DIS_RECORD, sizeof(%s), %zu, fields_%s};\n",
            layout->name, layout->name, count, layout->name);
}

void write_fields(FILE *out, const Layouts *layouts) {
    fputs("#include \"dis/codec/terms.h\"\n#include \"dis/tools/fields.h\"\n"
          "#define DIS_SPARE __attribute__((unused))\n",
          out);
    for (const Layout *layout = layouts->items; layout < layouts->items + layouts->count;
         layout++) {
        if (!layout->scalar) {
            write_struct(out, layout);
            continue;
        }
        fprintf(out, "static const DisLayout dis_layout_%s = {DIS_%s, %zu};\n", layout->name,
                layout->scalar, layout->least);
    }
    const Layout *pdu = &layouts->items[layouts->count - 1];
    fputs("const DisLayout *const dis_bodies[UINT8_MAX + 1] = {\n", out);
    for (const Member *body = pdu->members; body < pdu->members + pdu->member_count; body++) {
        if (!body->marks[MARK_PDU]) continue;
        fprintf(out, "    [%s] = &dis_layout_%s,\n", type_constant(body), body->layout->name);
    }
    fputs("};\n", out);
}
