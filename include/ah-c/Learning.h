/* Logs, features and models for trainers, so that they score a model with the code that runs it.
 * A function that fails returns false or null, and `ahLastError` then says why. One thread at a
 * time may use a log; models may be shared. */
#ifndef AH_C_LEARNING_H
#define AH_C_LEARNING_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct AhLog AhLog;
typedef struct AhModel AhModel;

/* The repetitions of one choice on one input. */
typedef struct {
  uint32_t input;
  uint32_t choice;
  uint32_t repetitions;
  double median;
  double noise;
} AhTiming;

typedef enum { AhSure, AhUnsure, AhUnsafe, AhOutOfRange } AhVerdict;

typedef struct {
  int32_t verdict;
  double confidence;
} AhPrediction;

/* Valid until this thread's next failure. */
const char *ahLastError(void);

AhLog *ahLogCreate(void);
void ahLogDestroy(AhLog *log);
/* Each adds at most `maxRows` rows. After a failure the log may only be destroyed. */
bool ahLogAddFile(AhLog *log, const char *path, size_t maxRows);
bool ahLogAddText(AhLog *log, const char *name, const char *text, size_t size, size_t maxRows);
size_t ahLogInputCount(const AhLog *log);

/* The results of these two live until either is called again on the same log. */
/* JSON: identity, choices, each feature's value for every input, and warnings. */
const char *ahLogDescribe(AhLog *log);
/* The rows as one clean log. */
const char *ahLogText(AhLog *log, size_t *size);

/* Ordered by input, then choice; valid until rows are added. */
const AhTiming *ahLogTimings(AhLog *log, size_t *count);
/* Fills one row for each timing, as wide as the description's `candidate_features`. */
void ahLogCandidateFeatures(AhLog *log, float *rows);
/* For each input, the position of the analytic pick among its timings, or -1. */
void ahLogAnalyticPicks(AhLog *log, int32_t *picks);

/* `name` is for messages. */
AhModel *ahModelParse(const char *name, const char *text, size_t size);
void ahModelDestroy(AhModel *model);
/* Asks about each input, offering the choices whose timing is marked in `offered`. Fills one
 * prediction for each input and one rank for each timing: 0 is best, -1 is unranked. */
bool ahModelPredict(const AhModel *model, AhLog *log, const bool *offered,
                    AhPrediction *predictions, int32_t *ranks);
/* Seconds per decision, in the mean over the log's inputs, through the whole of `Advisor::choose`
 * with the model file at `path`; negative on failure. */
double ahTimeDecisions(const char *path, AhLog *log);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
