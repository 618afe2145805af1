// A log that is accepted must give features, and its clean form must read back as itself.

#include "ah-c/Learning.h"

#include "llvm/Support/ErrorHandling.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <memory>

using LogHandle = std::unique_ptr<AhLog, decltype(&ahLogDestroy)>;

static LogHandle logOf(std::string_view text) {
  LogHandle log(ahLogCreate(), ahLogDestroy);
  if (!ahLogAddText(log.get(), "log", text.data(), text.size(), SIZE_MAX))
    log.reset();
  return log;
}

static std::string textOf(AhLog *log) {
  size_t size = 0;
  const char *text = ahLogText(log, &size);
  return {text, size};
}

static void computeFeatures(AhLog *log) {
  size_t timings = 0;
  ahLogTimings(log, &timings);
  size_t width = nlohmann::json::parse(ahLogDescribe(log))["candidate_features"].size();
  std::vector<float> rows(timings * width);
  ahLogCandidateFeatures(log, rows.data());
  if (!std::ranges::all_of(rows, [](float value) { return std::isfinite(value); }))
    llvm::report_fatal_error("a candidate feature is not finite");
  std::vector<int32_t> picks(ahLogInputCount(log));
  ahLogAnalyticPicks(log, picks.data());
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  LogHandle log = logOf({data, size});
  if (!log)
    return 0;
  computeFeatures(log.get());
  std::string clean = textOf(log.get());
  LogHandle again = logOf(clean);
  if (!again || textOf(again.get()) != clean)
    llvm::report_fatal_error("the clean form does not read back as itself");
  return 0;
}
