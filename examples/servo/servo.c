/* A PID controller as one endless job. Its parameters are the fields of an ordinary component. */
#include <orrery/orrery.h>
#include <orrery/realtime.h>

typedef struct {
    double gain;
    double integral_time;
    double derivative_time;
    double setpoint_weight;
    double filter;
    OrrTime period;
    OrrTime work;
} Pid;

/* What the job keeps across its waits. */
typedef struct {
    OrrTime next_sample;
    double integral;
    double derivative;
    double last_y;
    double u;
} Loop;

static void sample(OrrKernel *kernel, const Pid *pid, Loop *loop) {
    double r = orr_analog_in(kernel, "r");
    double y = orr_analog_in(kernel, "y");
    double h = orr_to_seconds(kernel->sim, pid->period);
    double memory = pid->derivative_time / (pid->filter * h + pid->derivative_time);
    loop->derivative = memory * (loop->derivative + pid->filter * pid->gain * (loop->last_y - y));
    loop->u = pid->gain * (pid->setpoint_weight * r - y) + loop->integral + loop->derivative;
    loop->integral += pid->gain * h / pid->integral_time * (r - y);
    loop->last_y = y;
}

static void control(OrrKernel *kernel, Pid *pid, Loop *loop) {
    ORR_BEGIN_JOB(kernel);
    for (loop->next_sample = orr_local_time(kernel);; loop->next_sample += pid->period) {
        ORR_SLEEP_UNTIL(kernel, loop->next_sample);
        sample(kernel, pid, loop);
        ORR_EXECUTE(kernel, pid->work);
        orr_analog_out(kernel, "u", loop->u);
    }
    ORR_END_JOB(kernel);
}

static const OrrComponentType pid_type = {
    .name = "sleeping_pid",
    .size = sizeof(Pid),
    .fields = ORR_FIELDS({ORR_FIELD(Pid, gain), .required = true},
                         {ORR_FIELD(Pid, integral_time), .unit = "s", .required = true},
                         {ORR_FIELD(Pid, derivative_time), .unit = "s"},
                         {ORR_FIELD(Pid, setpoint_weight), .fallback = "1"},
                         {ORR_FIELD(Pid, filter), .fallback = "10"},
                         {ORR_FIELD(Pid, period), .unit = ORR_TICKS, .required = true},
                         {ORR_FIELD(Pid, work), .unit = ORR_TICKS, .required = true}),
    ORR_OFFER_CODE(ORR_JOB(control, Loop)),
};
ORR_EXPORT_TYPES(&pid_type);
