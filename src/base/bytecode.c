#include "base/bytecode.h"

#include <math.h>

enum { LARGEST_WHOLE_POWER = 4096 };

static Wide magnitude(Wide value) { return value < 0 ? -value : value; }

static Wide whole_part(Wide value) {
    value = wide_settle(value);
    return magnitude(value) < 0x1p100 ? (Wide)(__int128_t)value : value;
}

static Wide floor_of(Wide value) {
    Wide whole = whole_part(value);
    return whole > wide_settle(value) ? whole - 1 : whole;
}

/* What is left of two numbers that differ only in their rounding is 0. */
static Wide add(Wide left, Wide right) {
    Wide sum = left + right;
    return magnitude(sum) < magnitude(left) * 0x1p-100 ? 0 : sum;
}

static bool is_whole(Wide value, int64_t *integer) {
    return wide_to_integer(value, integer) && (Wide)*integer == wide_settle(value);
}

static Wide power(Wide base, Wide exponent) {
    int64_t whole;
    if (is_whole(exponent, &whole) && magnitude(exponent) <= LARGEST_WHOLE_POWER)
        return wide_power(base, (int)whole);
    return pow(wide_to_double(base), wide_to_double(exponent));
}

static Wide apply_to_bits(OrrOpcode opcode, Wide left, Wide right) {
    int64_t first;
    int64_t second;
    if (!is_whole(left, &first) || !is_whole(right, &second)) return NAN;
    if (opcode == ORR_OP_BIT_AND) return (Wide)(first & second);
    if (opcode == ORR_OP_BIT_OR) return (Wide)(first | second);
    if (second < 0 || second > 63) return NAN;
    if (opcode == ORR_OP_SHIFT_RIGHT) return (Wide)(first >> second);
    return (Wide)first * wide_power(2, (int)second);
}

static Wide apply_unary(const Instruction *instruction, Wide value) {
    int64_t whole;
    switch (instruction->opcode) {
    case ORR_OP_NEGATE:
        return -value;
    case ORR_OP_NOT:
        return value == 0;
    case ORR_OP_COMPLEMENT:
        return is_whole(value, &whole) ? (Wide)~whole : NAN;
    case ORR_OP_ABS:
        return magnitude(value);
    case ORR_OP_SIGN:
        return (value > 0) - (value < 0);
    case ORR_OP_FLOOR:
        return floor_of(value);
    case ORR_OP_CEIL:
        return -floor_of(-value);
    case ORR_OP_ROUND:
        return whole_part(value + (value < 0 ? -0.5 : 0.5));
    case ORR_OP_TRUNC:
        return whole_part(value);
    default:
        return instruction->unary(wide_to_double(value));
    }
}

static Wide apply_binary(const Instruction *instruction, Wide left, Wide right) {
    switch (instruction->opcode) {
    case ORR_OP_ADD:
        return add(left, right);
    case ORR_OP_SUBTRACT:
        return add(left, -right);
    case ORR_OP_MULTIPLY:
        return left * right;
    case ORR_OP_DIVIDE:
        return left / right;
    case ORR_OP_REMAINDER:
        return add(left, -right * whole_part(left / right));
    case ORR_OP_POWER:
        return power(left, right);
    case ORR_OP_MIN:
        return left < right ? left : right;
    case ORR_OP_MAX:
        return left > right ? left : right;
    case ORR_OP_LESS:
        return add(left, -right) < 0;
    case ORR_OP_LESS_OR_EQUAL:
        return add(left, -right) <= 0;
    case ORR_OP_GREATER:
        return add(left, -right) > 0;
    case ORR_OP_GREATER_OR_EQUAL:
        return add(left, -right) >= 0;
    case ORR_OP_EQUAL:
        return add(left, -right) == 0;
    case ORR_OP_UNEQUAL:
        return add(left, -right) != 0;
    case ORR_OP_AND:
        return left != 0 && right != 0;
    case ORR_OP_OR:
        return left != 0 || right != 0;
    case ORR_OP_CALL_BINARY:
        return instruction->binary(wide_to_double(left), wide_to_double(right));
    default:
        return apply_to_bits(instruction->opcode, left, right);
    }
}

static bool is_nan(Wide value) { return isnan((double)value); }

/* NaN passes through everything, except an operand that C would not have evaluated. */
static Wide apply(const Instruction *instruction, const Wide *operands) {
    OrrOpcode opcode = instruction->opcode;
    if (opcode == ORR_OP_CONSTANT) return instruction->constant;
    if (is_nan(operands[0])) return NAN;
    if (orr_operand_count(opcode) == 1) return apply_unary(instruction, operands[0]);
    if (opcode == ORR_OP_SELECT) return operands[operands[0] != 0 ? 1 : 2];
    bool decided = opcode == (operands[0] == 0 ? ORR_OP_AND : ORR_OP_OR);
    if (is_nan(operands[1]) && !decided) return NAN;
    return apply_binary(instruction, operands[0], operands[1]);
}

Wide bytecode_run(const Instruction *code, size_t length) {
    Wide stack[BYTECODE_STACK_SIZE] = {0};
    size_t height = 0;
    for (const Instruction *instruction = code; instruction < code + length; instruction++) {
        height -= orr_operand_count(instruction->opcode);
        stack[height] = apply(instruction, &stack[height]);
        height++;
    }
    return stack[0];
}
