#include "expect.h"

#include "base/table.h"

static OrrError error;

/* Adds up the column `time`, counting bare numbers as seconds. */
static bool add_up(const char *bytes, size_t size, double *total) {
    TemporaryFile file = write_temporary(bytes, size);
    Table table;
    TableColumn column;
    bool valid =
        table_read(&table, file.path, (const char *[]){"time", NULL}, (OrrPlace){0}, &error) &&
        table_find_column(&table, "time", &column, &error) &&
        table_survey_column(&table, NULL, &column, &error);
    Wide sum = 0;
    for (size_t i = 0; valid && i < table.rows.count; i++) {
        const TableRow *row = &table.rows.items[i];
        OrrValue cell = {.text = table_cell(row, &column),
                         .place = table_place(&table, row, &column)};
        Wide amount = 0;
        column.scale = (Quantity){1, DIMENSION_TIME};
        valid = table_read_amount(&cell, &column, DIMENSION_TIME, &amount, &error);
        sum += amount;
    }
    *total = wide_to_double(sum);
    table_free(&table);
    unlink(file.path);
    return valid;
}

TEST(every_way_of_saving_gives_the_same_numbers) {
    static const char *const files[] = {
        "part,time\na,1.5\nb,1200\n",
        "\ufefftime,part\r\n1.5,a\r\n1200,b",
        "part,time\ra,1.5\rb,1200\r",
        "part;time\na;1,5\nb;1.200\n",
        "part;time\na;1.5\nb;1'200\n",
        "part;time\na;1,5\nb;1\u00a0200,00\n",
        "part\ttime\n\t1,5\nb\t1200\n",
        "time\n1,5\n1200\n",
        "time,,\n1.5,,\n1200,,\n",
        "time;\n1,5;\n1200;\n",
        "sep=;\npart;time\na;1,5\nb;1,2E+03\n",
        "\"part\",\"time\"\n\"a, \"\"big\"\"\nb\",\"1.5\"\nb,\"1,200.0\"\n",
        "part,time\na,\"1,5\"\nb,1200\n",
        "Time\nMeasured in May, by hand\n\n,,\npart, TIME (min) ,note\na, 1.5 \n\n,,\nb,+1200,x\n",
        "part,Time [s]\nK\xf6ln,1500 ms\nb,0:20:00\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        double total;
        if (!add_up(files[i], strlen(files[i]), &total))
            fail_msg("%s: %s", files[i], error.message);
        expect_near(files[i], total, 1201.5, 0);
    }
}

TEST(what_is_ambiguous_or_broken_is_refused_at_its_line) {
    static const struct {
        const char *file;
        int line;
        const char *message;
    } cases[] = {
        {"part;time\na;1,200\n", 2, "decimals or thousands"},
        {"part;time\na;7\nb;1.200\n", 3, "decimals or thousands"},
        {"part;time\na;1,5\nb;2.5\n", 3, "decimal commas"},
        {"part,time\na,1,5\n", 2, "3 cells"},
        {"part,time\r\n\r\n\"a\r\nb\",1\r\nc,n/a\r\n", 5, "'n/a' is not a number"},
        {"part,time\na,12:30\n", 2, "0:01:30"},
        {"part,time\na,1e999\n", 2, "not a number"},
        {"part,time\na,1\n\"b,2\nc,3\n", 3, "never closed"},
        {"part,time\na,1\nb,2\nTotal:,3\n", 4, "summary"},
        {"time,Time\n1,2\n", 1, "two columns"},
        {"Title\npart;tiem (min)\na;1\n", 0, "did you mean 'tiem'?"},
        {"1,2\n3,4\n", 0, "add a header row"},
        {"", 0, "add a header row"},
    };
    double total;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (add_up(cases[i].file, strlen(cases[i].file), &total))
            fail_msg("%s was accepted", cases[i].file);
        assert_holds(error.message, cases[i].message);
        assert_int_equal(error.line, cases[i].line);
    }
    assert_false(add_up("t\0i\0m\0e\0", 8, &total));
    assert_holds(error.message, "zero bytes");
    assert_false(add_up("\xff\xfet\0i", 5, &total));
    assert_holds(error.message, "it starts as UTF-16, but is not");
}

TEST(only_a_file_is_read) {
    Table table;
    assert_false(
        table_read(&table, SOURCE_DIR, (const char *[]){"time", NULL}, (OrrPlace){0}, &error));
    assert_holds(error.message, "directory");
    table_free(&table);
    assert_false(table_read(&table, SOURCE_DIR "/absent.csv", (const char *[]){"time", NULL},
                            (OrrPlace){0}, &error));
    assert_holds(error.message, "No such file");
    table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_numbers),
        cmocka_unit_test(what_is_ambiguous_or_broken_is_refused_at_its_line),
        cmocka_unit_test(only_a_file_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
