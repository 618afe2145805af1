#include "ah-c/Learning.h"

#include "ah/Heuristic/Advisor.h"
#include "ah/Heuristic/Log.h"
#include "ah/Heuristic/Model.h"
#include "ah/Matmul/Features.h"

#include <nlohmann/json.hpp>

#include <chrono>

using namespace ah;

static_assert(static_cast<int>(Verdict::Unsure) == AhUnsure &&
              static_cast<int>(Verdict::Unsafe) == AhUnsafe &&
              static_cast<int>(Verdict::OutOfRange) == AhOutOfRange);

struct AhModel {
  Model model;
};

struct AhLog {
  Log log;
  /// The last text handed out.
  std::string text;

  const Definition &definition() const { return matmulRegistry().find(log.schema().id.name); }
  const Device &device() const { return log.schema().id.device; }

  std::span<const AhTiming> timings() {
    if (summarizedRows != log.rows().size()) {
      summarizedRows = log.rows().size();
      summary.clear();
      for (const Log::Timing &t : log.timings())
        summary.push_back({t.input, t.choice, t.repetitions, t.median, t.noise});
    }
    return summary;
  }

  struct Offer {
    size_t input = 0;
    std::vector<std::string> choices;
    /// Each choice's index among the timings.
    std::vector<size_t> positions;
  };

  /// Visits each input that has a timing marked in `offered`; null marks them all.
  void forEachOffer(const bool *offered, llvm::function_ref<void(const Offer &)> visit) {
    std::span<const AhTiming> all = timings();
    for (size_t next = 0; next < all.size();) {
      Offer offer{all[next].input};
      for (; next < all.size() && all[next].input == offer.input; ++next) {
        if (offered && !offered[next])
          continue;
        offer.choices.push_back(log.choices()[all[next].choice]);
        offer.positions.push_back(next);
      }
      if (!offer.choices.empty())
        visit(offer);
    }
  }

private:
  std::vector<AhTiming> summary;
  size_t summarizedRows = 0;
};

static thread_local std::string lastError;

static bool succeeded(llvm::Error error) {
  if (!error)
    return true;
  lastError = llvm::toString(std::move(error));
  return false;
}

/// Appends a context's values to `features`, from position `first` on.
static void addValues(nlohmann::json &features, size_t first, const Context &context) {
  for (const Feature &feature : context.features()) {
    if (first == features.size())
      features.push_back({{"name", feature.name}, {"categorical", feature.isCategorical()}});
    std::visit([&](const auto &value) { features[first++]["values"].push_back(value); },
               feature.value);
  }
}

const char *ahLastError() { return lastError.c_str(); }

AhLog *ahLogCreate() { return new AhLog; }
void ahLogDestroy(AhLog *log) { delete log; }

bool ahLogAddFile(AhLog *log, const char *path, size_t maxRows) {
  return succeeded(log->log.addFile(path, maxRows));
}

bool ahLogAddText(AhLog *log, const char *name, const char *text, size_t size, size_t maxRows) {
  return succeeded(log->log.addText(name, {text, size}, maxRows));
}

size_t ahLogInputCount(const AhLog *log) { return log->log.inputs().size(); }

const char *ahLogDescribe(AhLog *log) {
  const Definition &definition = log->definition();
  const LogSchema &schema = log->log.schema();
  auto features = nlohmann::json::array();
  for (const Context &context : log->log.inputs()) {
    addValues(features, 0, context);
    if (definition.derive)
      addValues(features, schema.columns.size(), definition.derive(context));
  }
  const Device &device = log->device();
  nlohmann::json description = {
      {"identity",
       {{"name", schema.id.name},
        {"device_name", device.name},
        {"shared_memory", device.sharedMemory},
        {"device_capa", {device.capability / 10, device.capability % 10}},
        {"backend", schema.id.backend.empty() ? definition.defaultBackend : schema.id.backend},
        {"generator_version", schema.id.generatorVersion}}},
      {"rows", log->log.rows().size()},
      {"choices", log->log.choices()},
      {"warnings", log->log.warnings()},
      {"logged_features", schema.columns.size()},
      {"candidate_features", definition.candidates.names},
      {"default_choices", definition.defaultChoices},
      {"shape_features", definition.shapeFeatures},
      {"unguarded_features", definition.unguardedFeatures},
      {"guarded_derived_features", definition.guardedDerivedFeatures},
      {"beyond_pytorch", definition.beyondPyTorch}};
  description["features"] = std::move(features);
  log->text = description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return log->text.c_str();
}

const char *ahLogText(AhLog *log, size_t *size) {
  log->text = log->log.text();
  *size = log->text.size();
  return log->text.c_str();
}

const AhTiming *ahLogTimings(AhLog *log, size_t *count) {
  *count = log->timings().size();
  return log->timings().data();
}

void ahLogCandidateFeatures(AhLog *log, float *rows) {
  const CandidateFeatures &provider = log->definition().candidates;
  size_t width = provider.names.size();
  if (width == 0)
    return;
  std::span<float> all(rows, log->timings().size() * width);
  std::ranges::fill(all, 0);
  log->forEachOffer(nullptr, [&](const AhLog::Offer &offer) {
    provider.compute(log->device(), log->log.inputs()[offer.input], offer.choices,
                     all.subspan(offer.positions[0] * width, offer.choices.size() * width));
  });
}

void ahLogAnalyticPicks(AhLog *log, int32_t *picks) {
  const auto &pick = log->definition().analyticPick;
  log->forEachOffer(nullptr, [&](const AhLog::Offer &offer) {
    std::optional<size_t> index =
        pick ? pick(log->device(), log->log.inputs()[offer.input], offer.choices) : std::nullopt;
    picks[offer.input] = index ? static_cast<int32_t>(*index) : -1;
  });
}

AhModel *ahModelParse(const char *name, const char *text, size_t size) {
  llvm::Expected<Model> model = Model::parse(name, {text, size}, matmulRegistry());
  return succeeded(model.takeError()) ? new AhModel{std::move(*model)} : nullptr;
}

void ahModelDestroy(AhModel *model) { delete model; }

bool ahModelPredict(const AhModel *model, AhLog *log, const bool *offered,
                    AhPrediction *predictions, int32_t *ranks) {
  std::fill_n(predictions, ahLogInputCount(log), AhPrediction{AhUnsure, 0});
  std::fill_n(ranks, log->timings().size(), -1);
  bool ok = true;
  log->forEachOffer(offered, [&](const AhLog::Offer &offer) {
    if (!ok)
      return;
    llvm::Expected<Prediction> prediction =
        model->model.predict(log->device(), log->log.inputs()[offer.input], offer.choices);
    ok = succeeded(prediction.takeError());
    if (!ok)
      return;
    predictions[offer.input] = {static_cast<int32_t>(prediction->verdict), prediction->confidence};
    int32_t rank = 0;
    for (uint32_t index : prediction->order)
      ranks[offer.positions[index]] = rank++;
  });
  return ok;
}

double ahTimeDecisions(const char *path, AhLog *log) {
  llvm::Expected<std::unique_ptr<Advisor>> advisor =
      Advisor::create({.heuristicsFolder = path}, matmulRegistry());
  if (!succeeded(advisor.takeError()))
    return -1;
  std::chrono::duration<double> total{};
  bool ok = true;
  log->forEachOffer(nullptr, [&](const AhLog::Offer &offer) {
    Question question{log->log.schema().id, log->log.inputs()[offer.input], offer.choices};
    auto start = std::chrono::steady_clock::now();
    ok = succeeded((*advisor)->choose(question).takeError()) && ok;
    total += std::chrono::steady_clock::now() - start;
  });
  return ok ? total.count() / static_cast<double>(std::max<size_t>(ahLogInputCount(log), 1)) : -1;
}
