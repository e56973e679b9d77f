/* A program that the build runs: it writes the ziggurats' tables as C to the file it is given. */
#include <orrery/random.h>

#include <math.h>
#include <stdio.h>

enum { LAYERS = ORR_ZIGGURAT_LAYERS };

/* A falling density on x >= 0, scaled to 1 at x = 0. */
typedef struct Shape {
    const char *name;
    long double (*density)(long double x);
    long double (*inverse)(long double height);
    long double (*area_beyond)(long double x);
} Shape;

static long double decay(long double x) { return expl(-x); }
static long double decay_inverse(long double height) { return -logl(height); }
static long double bell(long double x) { return expl(-x * x / 2); }
static long double bell_inverse(long double height) { return sqrtl(-2 * logl(height)); }
static long double bell_beyond(long double x) { return sqrtl(acosl(0)) * erfcl(x / sqrtl(2)); }

/* Stacks layers of the area that the lowest one has with its tail; false if they pass the peak. */
static bool stack_layers(const Shape *shape, long double tail, long double *widths) {
    long double area = tail * shape->density(tail) + shape->area_beyond(tail);
    widths[0] = area / shape->density(tail);
    widths[1] = tail;
    for (int i = 1; i < LAYERS; i++) {
        long double top = shape->density(widths[i]) + area / widths[i];
        if (top > 1) return false;
        widths[i + 1] = shape->inverse(top);
    }
    widths[LAYERS] = 0;
    return true;
}

/* Bisects for the tail with which the top layer ends at the peak. */
static void fit_layers(const Shape *shape, long double *widths) {
    long double near = 1;
    long double far = 20;
    for (int round = 0; round < 128; round++) {
        long double middle = (near + far) / 2;
        *(stack_layers(shape, middle, widths) ? &far : &near) = middle;
    }
    stack_layers(shape, far, widths);
}

static void write_table(FILE *file, const Shape *shape) {
    long double widths[LAYERS + 1] = {0};
    fit_layers(shape, widths);
    fprintf(file, "\nconst OrrZiggurat orr_%s_ziggurat = {\n", shape->name);
    for (int i = 0; i < LAYERS; i++) {
        fprintf(file, "    .inner_steps[%d] = %lld, .step[%d] = %a, .height[%d] = %a,\n", i,
                (long long)(0x1p53L * widths[i + 1] / widths[i]), i, (double)(widths[i] / 0x1p53L),
                i + 1, (double)shape->density(widths[i + 1]));
    }
    fprintf(file, "    .tail = %a,\n};\n", (double)widths[1]);
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "w") : NULL;
    if (!file) return 1;
    fputs("#include <orrery/random.h>\n", file);
    write_table(file, &(Shape){"exponential", decay, decay_inverse, decay});
    write_table(file, &(Shape){"normal", bell, bell_inverse, bell_beyond});
    return fclose(file) != 0;
}
