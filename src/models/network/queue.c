/* Queues of frames, as skew heaps: a long queue costs only its logarithm. */
#include <orrery/medium.h>

static bool is_before(const OrrFrame *first, const OrrFrame *second) {
    return first->key != second->key ? first->key < second->key : first->tie < second->tie;
}

static OrrFrame *merge(OrrFrame *first, OrrFrame *second) {
    OrrFrame *root = NULL;
    OrrFrame **link = &root;
    while (first && second) {
        bool swapped = is_before(second, first);
        OrrFrame *least = swapped ? second : first;
        second = swapped ? first : second;
        first = least->right;
        least->right = least->left;
        *link = least;
        link = &least->left;
    }
    *link = first ? first : second;
    return root;
}

void orr_queue_frame(OrrFrameQueue *queue, OrrFrame *frame, int64_t key, uint64_t tie) {
    frame->key = key;
    frame->tie = tie;
    frame->left = frame->right = NULL;
    queue->first = merge(queue->first, frame);
}

OrrFrame *orr_unqueue_frame(OrrFrameQueue *queue) {
    OrrFrame *frame = queue->first;
    if (frame) queue->first = merge(frame->left, frame->right);
    return frame;
}
