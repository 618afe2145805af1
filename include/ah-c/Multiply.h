/* Matrix products for a framework that runs one op at a time. The first product of a kind is
 * compiled, and later ones cost a lookup and a launch. These functions are only in `libAH.so`, and
 * any thread may call them. They read `AH_USE` and `AH_CACHE_DIR`, as the programs do. */
#ifndef AH_C_MULTIPLY_H
#define AH_C_MULTIPLY_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An `AhU4Pair` is a byte with two weights along k, the first in its low half. Each is 8 more than
 * the number that it stands for. */
enum AhType { AhAbsent, AhF16, AhBF16, AhF32, AhI8, AhU4Pair };
/* `AhGelu` applies GELU's tanh form to the result. It needs a bias and no scales. */
enum AhFlag { AhAllowTf32 = 1, AhImmutableWeight = 2, AhGelu = 4 };
enum { kAhCpu = -1 };

/* Strides count elements. An operand that is left out is all zeros. */
typedef struct {
  void *data;
  int64_t type;
  /* The number of a GPU, or `kAhCpu`. */
  int64_t device;
  int64_t rows;
  int64_t columns;
  int64_t rowStride;
  int64_t columnStride;
} AhMatrix;

/* result = input * transpose(weight * scales) + bias */
typedef struct {
  /* m by k floats. */
  AhMatrix input;
  /* n by k, of the input's type or of integers. */
  AhMatrix weight;
  /* For integer weights: n by the number of groups into which k is split. */
  AhMatrix scales;
  /* n by 1. */
  AhMatrix bias;
  /* m by n of the input's type, row-major and aligned to 16 bytes. */
  void *result;
  /* A `CUstream` of the GPU's primary context. It may be capturing a graph. */
  void *stream;
  int64_t flags;
  /* Device memory for temporaries, aligned to 256 bytes. */
  void *workspace;
  int64_t workspaceBytes;
} AhProduct;

/* Starts the product and returns 0. A positive number is the workspace that it needs and did not
 * get. After a negative one, `ahMultiplyError` says what is wrong. */
int64_t ahMultiply(const AhProduct *product);

/* Valid until this thread's next failure. */
const char *ahMultiplyError(void);

/* Whether `product` can read its operand number `operand`, counted from `input`, as it lies. If
 * not, the caller has to pass a copy that is row-major and aligned to 16 bytes. */
bool ahReadsInPlace(const AhProduct *product, int32_t operand);

/* Later products are decided with this folder of models and this log. Either may be empty.
 * After false, nothing has changed and `ahMultiplyError` says what is wrong. */
bool ahMultiplyConfigure(const char *heuristics, const char *measurements);

/* A line for each compiled product that is kept, with its kernel and the reason. Valid until
 * this thread calls it again. */
const char *ahMultiplyDecisions(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
