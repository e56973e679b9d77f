/* The shortest decimal text of a finite number, from the C++ library: printf has no such format. */
#ifndef DIS_TOOLS_DIGITS_H
#define DIS_TOOLS_DIGITS_H

enum { DIS_MOST_DIGITS = 32 };

/* Read as a double and rounded to its own type, the text gives the same bits. Each returns its
 * end. */
char *dis_put_double(char *text, double value);
char *dis_put_float(char *text, float value);

#endif
