/* Stands in for the runtime, and prints every number that compiled code gives it. */
#include "ah/Runtime/Calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ahEnter(void *stream) {}

const char *ahLeave(void) {
  fflush(stdout);
  return NULL;
}

void ahRequire(int32_t condition, const char *message) {
  if (!condition)
    puts(message);
}

void *ahAllocate(int64_t bytes) {
  printf("allocate %ld\n", bytes);
  return (void *)(bytes << 8);
}

void ahFree(void *address) { printf("free %p\n", address); }

void *ahCounters(void) { return (void *)0xC0; }

void ahEncodeTensorMap(void *map, void *address, int32_t elementBytes, int32_t rank,
                       const int64_t *sizes, const int64_t *strideBytes, const int32_t *box,
                       int32_t swizzleBytes, int32_t tf32) {
  printf("map %p %d %d %d", address, elementBytes, swizzleBytes, tf32);
  for (int i = 0; i < rank; ++i)
    printf(" %ld:%ld:%d", sizes[i], i == 0 ? 0 : strideBytes[i - 1], box[i]);
  puts("");
}

void ahLaunch(const char *name, const char *ptx, int32_t gridX, int32_t gridY, int32_t gridZ,
              int32_t threads, int32_t cluster, int32_t sharedBytes, int32_t dependent,
              void **arguments) {
  printf("launch %s %d %d %d %d %d %d %d:", name, gridX, gridY, gridZ, threads, cluster,
         sharedBytes, dependent);
  const char *next = strstr(ptx, ".entry");
  const char *end = strchr(next, ')');
  for (; (next = strstr(next + 1, ".param .")) && next < end; ++arguments) {
    int bits = atoi(next + strlen(".param .u"));
    if (bits != 0)
      printf(" %lx", bits == 32 ? *(uint32_t *)*arguments : *(uint64_t *)*arguments);
  }
  puts("");
}
