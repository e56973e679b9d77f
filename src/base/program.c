#include "base/program.h"

#include <math.h>

OrrProgram program_step(const OrrOperation *operation, const OrrSlot operands[3], OrrSlot target) {
    OrrProgram step = {operation->opcode, target, operands[0], operands[1], operation->detail};
    if (operation->opcode == ORR_OP_SELECT) step.detail.slot = operands[2];
    if (operation->opcode == ORR_OP_CALL_UNARY && operation->detail.unary == sqrt)
        step.opcode = STEP_SQUARE_ROOT;
    return step;
}

OrrProgram program_chain(OrrProgram step, OrrSlot last) {
    if (step.opcode == STEP_SQUARE_ROOT && step.left == last) step.opcode = STEP_ROOT_OF_LAST;
    if (step.opcode == ORR_OP_SUBTRACT && step.right == last) step.opcode = STEP_SUBTRACT_LAST;
    bool commutes = step.opcode == ORR_OP_ADD || step.opcode == ORR_OP_MULTIPLY;
    if (!commutes || (step.left != last && step.right != last)) return step;
    if (step.left == last) step.left = step.right;
    step.opcode = step.opcode == ORR_OP_ADD ? STEP_ADD_LAST : STEP_MULTIPLY_BY_LAST;
    return step;
}

size_t orr_rank(const OrrNumbers *table, double value) {
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (table->items[middle] <= value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static double pick(const OrrNumbers *table, double position) {
    if (!(position > 0)) return table->items[0];
    return table->items[position < (double)table->count ? (size_t)position : table->count - 1];
}

static bool is_whole(double value) { return fabs(value) < 0x1p63 && value == trunc(value); }

static double apply_to_bits(uint32_t opcode, double left, double right) {
    if (!is_whole(left) || !is_whole(right)) return NAN;
    if (opcode == ORR_OP_BIT_AND) return (double)((int64_t)left & (int64_t)right);
    if (opcode == ORR_OP_BIT_OR) return (double)((int64_t)left | (int64_t)right);
    if (right < 0 || right > 63) return NAN;
    return floor(ldexp(left, opcode == ORR_OP_SHIFT_LEFT ? (int)right : -(int)right));
}

/* What is neither plain arithmetic nor a choice. NaN passes through min and max. */
static __attribute__((noinline)) double apply(const OrrProgram *step, double left, double right) {
    switch (step->opcode) {
    case ORR_OP_NOT:
        return left == 0;
    case ORR_OP_COMPLEMENT:
        return is_whole(left) ? -left - 1 : NAN;
    case ORR_OP_ABS:
        return fabs(left);
    case ORR_OP_SIGN:
        return isnan(left) ? left : (left > 0) - (left < 0);
    case ORR_OP_FLOOR:
        return floor(left);
    case ORR_OP_CEIL:
        return ceil(left);
    case ORR_OP_ROUND:
        return round(left);
    case ORR_OP_TRUNC:
        return trunc(left);
    case ORR_OP_RANK:
        return (double)orr_rank(step->detail.table, left);
    case ORR_OP_PICK:
        return pick(step->detail.table, left);
    case ORR_OP_CALL_UNARY:
        return step->detail.unary(left);
    case ORR_OP_REMAINDER:
        return fmod(left, right);
    case ORR_OP_POWER:
        return pow(left, right);
    case ORR_OP_MIN:
        return left < right || isnan(left) ? left : right;
    case ORR_OP_MAX:
        return left > right || isnan(left) ? left : right;
    case ORR_OP_LESS:
        return left < right;
    case ORR_OP_LESS_OR_EQUAL:
        return left <= right;
    case ORR_OP_GREATER:
        return left > right;
    case ORR_OP_GREATER_OR_EQUAL:
        return left >= right;
    case ORR_OP_EQUAL:
        return left == right;
    case ORR_OP_UNEQUAL:
        return left != right;
    case ORR_OP_AND:
        return left != 0 && right != 0;
    case ORR_OP_OR:
        return left != 0 || right != 0;
    case ORR_OP_CALL_BINARY:
        return step->detail.binary(left, right);
    default:
        return apply_to_bits(step->opcode, left, right);
    }
}

/* Each operation jumps to the next by itself, which the processor predicts far better than the one
 * jump of a switch. */
#define FINISH(value)                                                                              \
    frame[step->target] = last = (value);                                                          \
    step++;                                                                                        \
    goto *labels[step->opcode]

void orr_evaluate(const OrrProgram *program, double *frame) {
    static const void *const labels[] = {
        [STEP_END] = &&end,
        [ORR_OP_VARIABLE] = &&copy,
        [ORR_OP_NEGATE] = &&negate,
        [ORR_OP_NOT... ORR_OP_CALL_UNARY] = &&other,
        [ORR_OP_ADD] = &&add,
        [ORR_OP_SUBTRACT] = &&subtract,
        [ORR_OP_MULTIPLY] = &&multiply,
        [ORR_OP_DIVIDE] = &&divide,
        [ORR_OP_REMAINDER... ORR_OP_CALL_BINARY] = &&other,
        [ORR_OP_SELECT] = &&select,
        [STEP_SQUARE_ROOT] = &&square_root,
        [STEP_ADD_LAST] = &&add_last,
        [STEP_SUBTRACT_LAST] = &&subtract_last,
        [STEP_MULTIPLY_BY_LAST] = &&multiply_by_last,
        [STEP_ROOT_OF_LAST] = &&root_of_last,
    };
    const OrrProgram *step = program;
    double last = 0;
    goto *labels[step->opcode];
copy:
    FINISH(frame[step->left]);
negate:
    FINISH(-frame[step->left]);
add:
    FINISH(frame[step->left] + frame[step->right]);
subtract:
    FINISH(frame[step->left] - frame[step->right]);
multiply:
    FINISH(frame[step->left] * frame[step->right]);
divide:
    FINISH(frame[step->left] / frame[step->right]);
select:
    FINISH(frame[frame[step->left] != 0 ? step->right : step->detail.slot]);
square_root:
    FINISH(sqrt(frame[step->left]));
add_last:
    FINISH(frame[step->left] + last);
subtract_last:
    FINISH(frame[step->left] - last);
multiply_by_last:
    FINISH(frame[step->left] * last);
root_of_last:
    FINISH(sqrt(last));
other:
    FINISH(apply(step, frame[step->left], frame[step->right]));
end:;
}
