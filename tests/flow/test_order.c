#include "models/flow/order.h"
#include "trial.h"

static void the_heap_agrees_with_a_search(void **state) {
    (void)state;
    enum { COUNT = 200 };
    Node nodes[COUNT];
    bool held[COUNT] = {0};
    Node *root = NULL;
    OrrStream stream = {{0x9e3779b97f4a7c15, 2}};
    for (int64_t step = 0; step < 50000; step++) {
        size_t at = root && step % 4 == 0 ? (size_t)(root - nodes) : orr_below(&stream, COUNT);
        if (held[at]) {
            heap_remove(&root, &nodes[at]);
        } else {
            nodes[at] = (Node){.key = (int64_t)orr_below(&stream, 30), .tie = step};
            heap_insert(&root, &nodes[at]);
        }
        held[at] = !held[at];

        const Node *least = NULL;
        for (const Node *node = nodes; node < nodes + COUNT; node++) {
            if (!held[node - nodes]) continue;
            if (!least || node->key * 50000 + node->tie < least->key * 50000 + least->tie) {
                least = node;
            }
        }
        assert_ptr_equal(root, least);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heap_agrees_with_a_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
