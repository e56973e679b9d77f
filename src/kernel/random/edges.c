/* The ziggurats' slow paths: the tail, and the wedge at the end of each layer. */
#include <orrery/random.h>

#include <math.h>

static double height_in_layer(OrrStream *stream, const OrrZiggurat *ziggurat, size_t layer) {
    double lower = ziggurat->height[layer];
    return lower + orr_uniform(stream) * (ziggurat->height[layer + 1] - lower);
}

double orr_exponential_edge(OrrStream *stream, size_t layer, double value) {
    /* Having no memory, the tail is the whole distribution over again. */
    if (layer == 0) return orr_exponential_ziggurat.tail + orr_exponential(stream);
    /* From the layer's corner the density rises by e^inset, which two terms of its series nearly
     * always bracket closely enough. An inset is less than 1. */
    double height = height_in_layer(stream, &orr_exponential_ziggurat, layer);
    double corner = orr_exponential_ziggurat.height[layer];
    double inset = orr_exponential_ziggurat.step[layer] * 0x1p53 - value;
    if (height < corner * (1 + inset)) return value;
    if (height < corner * (1 + inset + inset * inset) && height < exp(-value)) return value;
    return orr_exponential(stream);
}

/* Marsaglia's method: rejection from an exponential that touches the density at the tail. */
static double normal_tail(OrrStream *stream) {
    for (;;) {
        double excess = orr_exponential(stream) / orr_normal_ziggurat.tail;
        if (2 * orr_exponential(stream) > excess * excess) return orr_normal_ziggurat.tail + excess;
    }
}

double orr_normal_edge(OrrStream *stream, size_t layer, double value) {
    if (layer == 0) return copysign(normal_tail(stream), value);
    if (height_in_layer(stream, &orr_normal_ziggurat, layer) < exp(-value * value / 2))
        return value;
    return orr_normal(stream);
}
