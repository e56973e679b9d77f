#ifndef KERNEL_ROW_H
#define KERNEL_ROW_H

#include <orrery/table.h>

/* As orr_read_row, but false unless the row has just this table's columns. */
bool row_read_columns(const void *data, size_t size, const OrrTable *table,
                      OrrCell cells[ORR_MAX_COLUMNS]);

#endif
