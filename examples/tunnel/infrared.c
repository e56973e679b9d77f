/* A fan of infrared rays, which sees the tunnel's walls and its round obstacles. */
#include "robot.h"

typedef struct {
    double from;
    double to;
    double half_width;
} Walls;

typedef struct {
    double x;
    double y;
    double radius;
} Obstacle;

typedef struct {
    OrrLink node;
    const char *to;
    Walls walls;
    ORR_LIST_OF(Obstacle) obstacles;
    OrrMessage report;
    OrrTally clearance;
} Infrared;

static double cast_ray(const Infrared *eye, Pose pose, double direction) {
    double dx = cos(direction);
    double dy = sin(direction);
    double distance = fmin(SIGHT, (eye->walls.half_width - copysign(1, dy) * pose.y) / fabs(dy));
    for (size_t i = 0; i < eye->obstacles.count; i++) {
        const Obstacle *obstacle = &eye->obstacles.items[i];
        double ahead = (obstacle->x - pose.x) * dx + (obstacle->y - pose.y) * dy;
        double aside = (obstacle->y - pose.y) * dx - (obstacle->x - pose.x) * dy;
        if (ahead > 0 && fabs(aside) < obstacle->radius)
            distance = fmin(distance, ahead - sqrt(pow(obstacle->radius, 2) - aside * aside));
    }
    return distance;
}

/* From the robot's centre to whatever is nearest. */
static double clearance_of(const Infrared *eye, Pose pose) {
    double clearance = eye->walls.half_width - fabs(pose.y);
    for (size_t i = 0; i < eye->obstacles.count; i++) {
        const Obstacle *obstacle = &eye->obstacles.items[i];
        double centre = hypot(obstacle->x - pose.x, obstacle->y - pose.y);
        clearance = fmin(clearance, centre - obstacle->radius);
    }
    return clearance;
}

typedef struct {
    double distances[RAYS];
} Scan;

static void look(OrrKernel *kernel, Infrared *eye, Scan *scan) {
    Pose pose = true_pose(kernel);
    for (int ray = 0; ray < RAYS; ray++)
        scan->distances[ray] = cast_ray(eye, pose, ray_direction(pose, ray));
    orr_tally(kernel->sim, &eye->clearance, clearance_of(eye, pose));
}

static void report(OrrContext *sim, const Infrared *eye, const Scan *scan) {
    OrrMessage message = orr_with_data(eye->report, scan, sizeof *scan);
    orr_node_send(sim, orr_node(sim, &eye->node), &message);
}

static void scan(OrrKernel *kernel, Infrared *eye, Scan *local) {
    ORR_BEGIN_JOB(kernel);
    orr_next_message(kernel);
    look(kernel, eye, local);
    ORR_EXECUTE(kernel, orr_seconds(kernel->sim, 1e-4));
    report(kernel->sim, eye, local);
    ORR_END_JOB(kernel);
}

static void draw_scenery(OrrContext *sim, const Infrared *eye) {
    if (!orr_wants_picture(sim)) return;
    for (int side = -1; side <= 1; side += 2) {
        double y = side * eye->walls.half_width;
        orr_add_row(sim, &orr_scenery_table,
                    &(OrrSceneryRow){"wall", NULL, eye->walls.from, y, eye->walls.to, y});
    }
    for (size_t i = 0; i < eye->obstacles.count; i++) {
        const Obstacle *one = &eye->obstacles.items[i];
        orr_add_row(sim, &orr_scenery_table,
                    &(OrrSceneryRow){"disc", NULL, one->x, one->y, .radius = one->radius});
    }
}

static bool prepare(OrrSetup *setup, Infrared *eye) {
    eye->report.length = 11 + 9 * RAYS; /* an address, and a byte for each ray */
    return orr_plan_message(setup, ORR_AT(eye->to), &eye->node, eye->to, "scan", &eye->report);
}

static const OrrField wall_fields[] = {
    {ORR_FIELD(Walls, from), .unit = "m"},
    {ORR_FIELD(Walls, to), .unit = "m"},
    {ORR_FIELD(Walls, half_width), .unit = "m", .required = true},
    {0},
};

static const OrrField obstacle_fields[] = {
    {ORR_FIELD(Obstacle, x), .unit = "m"},
    {ORR_FIELD(Obstacle, y), .unit = "m"},
    {ORR_FIELD(Obstacle, radius), .unit = "m", .required = true},
    {0},
};

static const OrrComponentType infrared_type = {
    .name = "infrared",
    .size = sizeof(Infrared),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Infrared, node), .required = true}, {ORR_FIELD(Infrared, to), .required = true},
        {ORR_RECORD(Infrared, walls, wall_fields), .required = true},
        {ORR_LIST_FIELD(Infrared, obstacles, ORR_RECORD_ITEM(Obstacle, obstacle_fields))}),
    .metrics = ORR_METRICS({ORR_METRIC(Infrared, clearance), .statistic = ORR_MIN, .unit = "m",
                            .help = "The least distance from the robot's centre to anything"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(draw_scenery),
    ORR_OFFER_CODE(ORR_JOB(scan, Scan)),
};
ORR_EXPORT_TYPES(&infrared_type);
