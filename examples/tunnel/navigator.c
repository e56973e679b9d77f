/* The robot's main processor: an extended Kalman filter on (x, y, heading), which predicts from the
 * wheels' angles and corrects with one ultrasound range at a time, and steering round obstacles. */
#include "robot.h"

enum { MEMORY = 200 };

typedef struct {
    OrrLink node;
    OrrLink radio;
    double wheel_radius;
    double track;
    double range_deviation;
    OrrTime settling;
    ORR_LIST_OF(OrrPoint) waypoints;
    OrrMessage speeds;

    Pose pose;
    double p[3][3];   /* its covariance */
    double angles[2]; /* of the left and right wheel, as last reported */
    double turned[2]; /* since the last prediction */
    int reports;

    size_t reached;        /* waypoints */
    OrrPoint seen[MEMORY]; /* the latest points that the rays have met */
    size_t seen_count;

    OrrTally error;
    OrrCounter rejected;
} Navigator;

/* The filter */

/* P = F P F' + Q, where F is the Jacobian of the step (dx, dy) with respect to the pose. */
static void propagate(double p[3][3], double dx, double dy, const double q[3]) {
    const double f[3][3] = {{1, 0, -dy}, {0, 1, dx}, {0, 0, 1}};
    double fp[3][3] = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++) fp[i][j] += f[i][k] * p[k][j];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            p[i][j] = i == j ? q[i] : 0;
            for (int k = 0; k < 3; k++) p[i][j] += fp[i][k] * f[j][k];
        }
    }
}

static void dead_reckon(Navigator *self) {
    double left = self->wheel_radius * self->turned[0];
    double right = self->wheel_radius * self->turned[1];
    double turn = (right - left) / self->track;
    double dx = (left + right) / 2 * cos(self->pose.heading + turn / 2);
    double dy = (left + right) / 2 * sin(self->pose.heading + turn / 2);
    self->pose = (Pose){self->pose.x + dx, self->pose.y + dy, self->pose.heading + turn};
    /* The wheels slip in proportion to how far they roll. */
    double rolled = (fabs(left) + fabs(right)) / 2;
    propagate(self->p, dx, dy, (double[]){1e-3 * rolled, 1e-3 * rolled, 1e-2 * rolled});
}

/* False if the range is more than three standard deviations off, and so taken for an outlier. */
static bool use_range(Navigator *self, double range, OrrPoint beacon) {
    double expected = hypot(self->pose.x - beacon.x, self->pose.y - beacon.y);
    double h[2] = {(self->pose.x - beacon.x) / expected, (self->pose.y - beacon.y) / expected};
    double ph[3];
    for (int i = 0; i < 3; i++) ph[i] = self->p[i][0] * h[0] + self->p[i][1] * h[1];
    double variance = h[0] * ph[0] + h[1] * ph[1] + pow(self->range_deviation, 2);
    double innovation = range - expected;
    if (innovation * innovation > 9 * variance) {
        /* It may be the estimate that is wrong, and it must not shut out every range for good. */
        for (int i = 0; i < 3; i++) self->p[i][i] *= 2;
        return false;
    }
    self->pose.x += ph[0] / variance * innovation;
    self->pose.y += ph[1] / variance * innovation;
    self->pose.heading += ph[2] / variance * innovation;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) self->p[i][j] -= ph[i] * ph[j] / variance;
    return true;
}

/* Steering */

static void remember(Navigator *self, const OrrMessage *scan) {
    for (int ray = 0; ray < RAYS; ray++) {
        double distance = orr_message_value(scan, (size_t)ray);
        double direction = ray_direction(self->pose, ray);
        if (distance >= SIGHT) continue;
        self->seen[self->seen_count++ % MEMORY] = (OrrPoint){
            self->pose.x + distance * cos(direction), self->pose.y + distance * sin(direction)};
    }
}

/* Whether nothing has been seen in a lane that is 50 cm long and a little wider than the robot. */
static bool is_clear(const Navigator *self, double direction) {
    double along_x = cos(direction);
    double along_y = sin(direction);
    for (size_t i = 0; i < self->seen_count && i < MEMORY; i++) {
        double dx = self->seen[i].x - self->pose.x;
        double dy = self->seen[i].y - self->pose.y;
        double ahead = dx * along_x + dy * along_y;
        if (ahead > 0 && ahead < 0.5 && fabs(dy * along_x - dx * along_y) < 0.27) return false;
    }
    return true;
}

/* The clear direction nearest to the bearing. It tries the side that the robot has turned to first,
 * so as not to dither in front of an obstacle. */
static double find_way(const Navigator *self, double bearing) {
    double side = copysign(1, sin(self->pose.heading - bearing));
    for (int degrees = 0; degrees < 180; degrees += 5) {
        if (is_clear(self, bearing + side * degrees * DEGREE))
            return bearing + side * degrees * DEGREE;
        double other = bearing - side * (degrees - 30) * DEGREE;
        if (degrees > 30 && is_clear(self, other)) return other;
    }
    return bearing + M_PI;
}

/* For the left and the right wheel, in rad/s. */
static void choose_speeds(Navigator *self, double speeds[2]) {
    if (self->reached == self->waypoints.count) return;
    OrrPoint goal = self->waypoints.items[self->reached];
    double distance = hypot(goal.x - self->pose.x, goal.y - self->pose.y);
    if (distance < 0.2) {
        self->reached++;
        return;
    }
    double bearing = atan2(goal.y - self->pose.y, goal.x - self->pose.x);
    double way = find_way(self, bearing);
    double error = remainder(way - self->pose.heading, 2 * M_PI);
    double outer = distance < 0.3 ? 1.3 : way != bearing ? 2.2 : 3;
    double inner = fabs(error) < 8 * DEGREE ? 1 : fabs(error) < 45 * DEGREE ? 0.4 : -0.4;
    speeds[error > 0] = outer;
    speeds[error <= 0] = inner * outer;
}

/* The jobs, each of which a message starts */

#define WORK(kernel) orr_seconds((kernel)->sim, 3e-3)

static void score(OrrKernel *kernel, Navigator *self) {
    OrrContext *sim = kernel->sim;
    Pose truth = true_pose(kernel);
    if (orr_now(sim) >= self->settling)
        orr_tally(sim, &self->error, hypot(self->pose.x - truth.x, self->pose.y - truth.y));
    if (!orr_wants_picture(sim)) return;
    char name[200];
    const OrrNode *radio = orr_node(sim, &self->radio);
    orr_address_name(sim, radio, orr_node_address(radio), name, sizeof name);
    orr_add_row(sim, &orr_position_table,
                &(OrrPositionRow){name, self->pose.x, self->pose.y, .estimated = 1,
                                  .radius = sqrt(self->p[0][0] + self->p[1][1])});
}

/* True once both wheels have reported. */
static bool note_angle(Navigator *self, const OrrMessage *report) {
    bool right = orr_message_value(report, 0) != 0;
    self->turned[right] = orr_message_value(report, 1) - self->angles[right];
    self->angles[right] += self->turned[right];
    return ++self->reports % 2 == 0;
}

typedef struct {
    double speeds[2];
} Job;

static void predict(OrrKernel *kernel, Navigator *self) {
    ORR_BEGIN_JOB(kernel);
    if (!note_angle(self, orr_next_message(kernel))) return;
    dead_reckon(self);
    score(kernel, self);
    ORR_EXECUTE(kernel, WORK(kernel));
    ORR_END_JOB(kernel);
}

static void note_range(OrrContext *sim, Navigator *self, const OrrMessage *answer) {
    OrrPoint beacon = {orr_message_value(answer, 1), orr_message_value(answer, 2)};
    if (!use_range(self, orr_message_value(answer, 0), beacon)) orr_count(sim, &self->rejected, 1);
}

static void correct(OrrKernel *kernel, Navigator *self) {
    ORR_BEGIN_JOB(kernel);
    note_range(kernel->sim, self, orr_next_message(kernel));
    ORR_EXECUTE(kernel, WORK(kernel));
    ORR_END_JOB(kernel);
}

static void send_speeds(OrrContext *sim, const Navigator *self, const Job *job) {
    OrrMessage message = orr_with_data(self->speeds, job->speeds, sizeof job->speeds);
    orr_node_send(sim, orr_node(sim, &self->node), &message);
}

static void steer(OrrKernel *kernel, Navigator *self, Job *local) {
    ORR_BEGIN_JOB(kernel);
    remember(self, orr_next_message(kernel));
    choose_speeds(self, local->speeds);
    ORR_EXECUTE(kernel, WORK(kernel));
    send_speeds(kernel->sim, self, local);
    ORR_END_JOB(kernel);
}

/* The type */

static void draw_goals(OrrContext *sim, const Navigator *self) {
    for (size_t i = 0; i < self->waypoints.count && orr_wants_picture(sim); i++) {
        OrrPoint goal = self->waypoints.items[i];
        orr_add_row(sim, &orr_scenery_table,
                    &(OrrSceneryRow){"goal", NULL, goal.x, goal.y, .radius = 0.2});
    }
}

static bool prepare(OrrSetup *setup, Navigator *self) {
    self->p[0][0] = self->p[1][1] = 0.3 * 0.3;
    self->p[2][2] = 0.5 * 0.5;
    self->speeds.length = 47;
    return orr_check_node(setup, ORR_AT(self->radio), &self->radio) &&
           orr_plan_message(setup, ORR_AT(self->node), &self->node, "all", "speeds", &self->speeds);
}

static const OrrField point_fields[] = {
    {ORR_FIELD(OrrPoint, x), .unit = "m", .required = true},
    {ORR_FIELD(OrrPoint, y), .unit = "m", .required = true},
    {0},
};

static const OrrField pose_fields[] = {
    {ORR_FIELD(Pose, x), .unit = "m"},
    {ORR_FIELD(Pose, y), .unit = "m"},
    {ORR_FIELD(Pose, heading), .unit = "rad"},
    {0},
};

static const OrrComponentType navigator_type = {
    .name = "navigator",
    .size = sizeof(Navigator),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Navigator, node), .required = true},
        {ORR_FIELD(Navigator, radio), .required = true, .help = "By which the report draws it"},
        {ORR_RECORD(Navigator, pose, pose_fields), .help = "The first estimate"},
        {ORR_LIST_FIELD(Navigator, waypoints, ORR_RECORD_ITEM(OrrPoint, point_fields))},
        {ORR_FIELD(Navigator, wheel_radius), .unit = "m", .required = true},
        {ORR_FIELD(Navigator, track), .unit = "m", .required = true, .min = "1 mm"},
        {ORR_FIELD(Navigator, range_deviation), .unit = "m", .fallback = "3 cm", .min = "1 um"},
        {ORR_FIELD(Navigator, settling), .unit = ORR_TICKS, .fallback = "10 s",
         .help = "The error counts from this time"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC_OF("error_mean", Navigator, error), .unit = "m",
         .help = "The distance between the estimated and the true position"},
        {ORR_METRIC_OF("error_max", Navigator, error), .unit = "m", .statistic = ORR_MAX},
        {ORR_METRIC(Navigator, rejected), .help = "Ranges that were taken for outliers"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(draw_goals),
    ORR_OFFER_CODE(ORR_JOB(predict, Job), ORR_JOB(correct, Job), ORR_JOB(steer, Job)),
};
ORR_EXPORT_TYPES(&navigator_type);
