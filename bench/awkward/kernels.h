#pragma once

#include <stdint.h>

// Each kernel: its name, the type of its output, and the type and the kind of data of each input.
#define SHAPES(X)                                                                                  \
  X(store_if_often, float, float, SIGNED, float, SIGNED)                                           \
  X(store_if_seldom, float, float, RARELY_POSITIVE, float, SIGNED)                                 \
  X(store_if_always, double, double, POSITIVE, double, SIGNED)                                     \
  X(store_if_in_runs, int32_t, int32_t, RUNS, int32_t, SIGNED)                                     \
  X(store_either, float, float, RUNS, float, SIGNED)                                               \
  X(store_two_ways, double, double, RUNS, double, SIGNED)                                          \
  X(store_byte_if, uint8_t, uint8_t, SIGNED, uint8_t, SIGNED)                                      \
  X(clamp, int16_t, int32_t, SIGNED, int32_t, SIGNED)                                              \
  X(every_second, float, float, SIGNED, float, SIGNED)                                             \
  X(every_fifth, double, double, SIGNED, double, SIGNED)                                           \
  X(backwards, int32_t, int32_t, SIGNED, int32_t, SIGNED)                                          \
  X(column, float, float, SIGNED, int32_t, INDEXES)                                                \
  X(complex_product, float, float, SIGNED, float, SIGNED)                                          \
  X(rgb_to_grey, uint8_t, uint8_t, SIGNED, uint8_t, SIGNED)                                        \
  X(interleave, int16_t, int16_t, SIGNED, int16_t, SIGNED)                                         \
  X(transpose, float, float, SIGNED, float, SIGNED)                                                \
  X(gather, float, float, SIGNED, int32_t, INDEXES)                                                \
  X(gather_and_mix, uint32_t, uint32_t, SIGNED, int32_t, INDEXES)                                  \
  X(scatter, double, double, SIGNED, int32_t, INDEXES)                                             \
  X(byte_table, uint8_t, uint8_t, SIGNED, uint8_t, SIGNED)                                         \
  X(histogram, uint32_t, uint8_t, SIGNED, uint8_t, SIGNED)                                         \
  X(rows_of_three, float, float, SIGNED, int32_t, INDEXES)                                         \
  X(rows_of_twelve, uint32_t, uint32_t, SIGNED, int32_t, INDEXES)                                  \
  X(ragged_rows, float, float, SIGNED, int32_t, INDEXES)                                           \
  X(short_calls, float, float, SIGNED, float, SIGNED)                                              \
  X(filter_taps, int32_t, int16_t, SIGNED, int16_t, SIGNED)                                        \
  X(small_matrices, float, float, SIGNED, float, SIGNED)                                           \
  X(triangle, double, double, SIGNED, double, SIGNED)                                              \
  X(overlapping, uint32_t, uint32_t, SIGNED, uint32_t, SIGNED)                                     \
  X(many_pointers, double, double, SIGNED, double, SIGNED)                                         \
  X(through_struct, float, float, SIGNED, float, SIGNED)                                           \
  X(recurrence, float, float, SIGNED, float, SIGNED)                                               \
  X(search, int32_t, int32_t, RARELY_POSITIVE, int32_t, SIGNED)                                    \
  X(bit_fields, uint64_t, uint64_t, SIGNED, uint8_t, SIGNED)                                       \
  X(wide_products, uint64_t, uint64_t, SIGNED, uint64_t, SIGNED)                                   \
  X(peak_then_scale, float, float, SIGNED, float, SIGNED)                                          \
  X(amid_set_up, uint32_t, uint32_t, SIGNED, uint32_t, SIGNED)                                     \
  X(amid_cases, uint32_t, uint32_t, SIGNED, uint32_t, SIGNED)

#define ROOTS(X)                                                                                   \
  X(root_float, float, float, POSITIVE, float, SIGNED)                                             \
  X(root_double, double, double, POSITIVE, double, SIGNED)                                         \
  X(length, float, float, SIGNED, float, SIGNED)                                                   \
  X(normalize, double, double, SIGNED, double, SIGNED)                                             \
  X(root_if, float, float, RUNS, float, SIGNED)                                                    \
  X(root_to_int, int32_t, float, POSITIVE, float, SIGNED)
