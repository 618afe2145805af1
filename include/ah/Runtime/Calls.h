/* The functions that compiled host code calls. Work goes to the calling thread's current stream.
 * A failure is kept for the caller of the compiled function, and turns later calls into no-ops. */
#ifndef AH_RUNTIME_CALLS_H
#define AH_RUNTIME_CALLS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Launches kernel `name` of the NUL-terminated `ptx`, which is compiled and loaded on first use.
 * `name` and the address `ptx` identify the code. `cluster` blocks along x form a cluster. With
 * `dependent` the kernel may start before the previous one has ended. */
void ahLaunch(const char *name, const char *ptx, int32_t gridX, int32_t gridY, int32_t gridZ,
              int32_t threads, int32_t cluster, int32_t sharedBytes, int32_t dependent,
              void **arguments);

/* Device memory, aligned to 256 bytes and ordered by the stream. Safe while a graph is captured. */
void *ahAllocate(int64_t bytes);
void ahFree(void *address);

enum { kAhCounters = 1 << 14 };

/* That many 32-bit words of device memory, through which a kernel's blocks tell each other of their
 * progress. They are zero, and each kernel has to leave them so. */
void *ahCounters(void);

/* The device copy of a constant of the compiled module, made on first use. */
void *ahConstant(const void *host, int64_t bytes);

/* Writes a 128-byte TMA descriptor to `map`. `sizes` and `box` have `rank` entries, innermost
 * first; `strideBytes` leaves out the innermost. Reads outside `sizes` give zeros. With `tf32`,
 * loads round their f32 elements to it. */
void ahEncodeTensorMap(void *map, void *address, int32_t elementBytes, int32_t rank,
                       const int64_t *sizes, const int64_t *strideBytes, const int32_t *box,
                       int32_t swizzleBytes, int32_t tf32);

/* Around each call of a function that was compiled ahead of time. `ahEnter` makes a `CUstream` the
 * current one, and it stays so. `ahLeave` gives null, or the failure since it was last called,
 * which lasts until the thread's next call. */
void ahEnter(void *stream);
const char *ahLeave(void);

/* Fails with `message` if `condition` is 0. */
void ahRequire(int32_t condition, const char *message);

enum AhBlasType { AhBlasF16, AhBlasBF16, AhBlasF32 };

/* result = lhs * rhs by cuBLAS, with f32 sums. The result is row-major; an operand is column-major
 * if `transposed`. Pitches and batch strides count elements. */
void ahBlasGemm(int64_t batch, int64_t m, int64_t k, int64_t n, int32_t operandType,
                int32_t resultType, int32_t allowTf32, const void *lhs, int32_t lhsTransposed,
                int64_t lhsPitch, int64_t lhsBatchStride, const void *rhs, int32_t rhsTransposed,
                int64_t rhsPitch, int64_t rhsBatchStride, void *result, int64_t resultPitch,
                int64_t resultBatchStride);

#ifdef __cplusplus
}
#endif

#endif
