#include "base/number.h"

#include "base/digits.h"
#include "base/hex.h"
#include "base/letters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond these, more digits or a larger exponent change nothing. */
enum { MOST_DIGITS = 40, LARGEST_EXPONENT = 100000 };
enum { INTEGER_DIGITS = 19, LONGEST_PLAIN = sizeof "-0.00012345678901234567" };

Wide wide_power(Wide base, int exponent) {
    Wide power = 1;
    for (int left = abs(exponent); left; left /= 2) {
        if (left % 2) power *= base;
        if (left > 1) base *= base;
    }
    return exponent < 0 ? 1 / power : power;
}

static Wide power_of_ten(int exponent) {
    if (exponent > INTEGER_DIGITS) return wide_power(10, exponent);
    uint64_t power = 1;
    while (exponent--) power *= 10;
    return power;
}

static const char *scan_exponent(const char *text, int *exponent) {
    if (*text != 'e' && *text != 'E') return text;
    const char *next = text + 1 + (text[1] == '+' || text[1] == '-');
    if (!is_digit(*next)) return text;
    int magnitude = 0;
    for (; is_digit(*next); next++)
        if (magnitude < LARGEST_EXPONENT) magnitude = 10 * magnitude + (*next - '0');
    *exponent += text[1] == '-' ? -magnitude : magnitude;
    return next;
}

static const char *scan_hexadecimal(const char *text, Wide *value) {
    for (*value = 0; hex_value(*text) >= 0; text++) *value = 16 * *value + hex_value(*text);
    return text;
}

const char *wide_scan(const char *text, Wide *value) {
    if (!is_digit(text[*text == '.'])) return text;
    if (text[0] == '0' && text[1] == 'x' && hex_value(text[2]) >= 0)
        return scan_hexadecimal(text + 2, value);
    /* The leading digits, which are mostly all, are gathered in an integer: it is far quicker. */
    uint64_t leading = 0;
    int significant = 0;
    int exponent = 0;
    bool fraction = false;
    for (; (is_digit(*text) || (*text == '.' && !fraction)) && significant < INTEGER_DIGITS;
         text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        leading = 10 * leading + (uint64_t)(*text - '0');
        significant += leading > 0;
        exponent -= fraction;
    }
    Wide digits = leading;
    for (; is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (significant < MOST_DIGITS) {
            digits = 10 * digits + (*text - '0');
            significant++;
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    text = scan_exponent(text, &exponent);
    *value = digits;
    if (significant && exponent < 0) *value /= power_of_ten(-exponent);
    if (significant && exponent > 0) *value *= power_of_ten(exponent);
    return text;
}

/* Keeps 100 of the 113 bits, as an integer, since wide arithmetic is done in software. */
Wide wide_settle(Wide value) {
    const unsigned __int128 last_kept = 1 << 13;
    unsigned __int128 bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + last_kept / 2) & -last_kept;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Adding 0 turns -0 into 0. */
double wide_to_double(Wide value) { return (double)wide_settle(value) + 0.0; }

bool wide_to_integer(Wide value, int64_t *integer) {
    double near = (double)value;
    if (fabs(near) < 0x1p62 && near == value) {
        *integer = llround(near);
        return true;
    }
    Wide moved = wide_settle(value) + (value < 0 ? -0.5 : 0.5);
    if (!(moved < (Wide)INT64_MAX && moved > -(Wide)INT64_MAX)) return false;
    *integer = (int64_t)moved;
    return true;
}

static void format_digits(char *buffer, size_t size, double value, int digits) {
    bool whole = digits < 16 && fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e15;
    digits_write(buffer, size, value, whole ? 0 : digits);
}

char *number_put_digits(char *text, uint64_t number, int width) {
    int length = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) length++;
    if (length < width) length = width;
    for (int i = length; i-- > 0; number /= 10) text[i] = (char)('0' + number % 10);
    text[length] = '\0';
    return text + length;
}

const char *number_format(char *buffer, size_t size, double value, int digits) {
    /* Most results are counts, which need none of the work below. */
    if (!signbit(value) && value < 1e15 && value == floor(value) && size > INTEGER_DIGITS) {
        number_put_digits(buffer, (uint64_t)value, 1);
        return buffer;
    }
    if (!digits && fabs(value) >= 1e-4 && fabs(value) < 1e15 && size > LONGEST_PLAIN) {
        digits_write_shortest(buffer, size, value);
        return buffer;
    }
    format_digits(buffer, size, value, digits ? digits : 15);
    for (int more = 16; !digits && more <= 17 && digits_read(buffer) != value; more++)
        format_digits(buffer, size, value, more);
    return buffer;
}
