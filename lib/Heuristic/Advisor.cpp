#include "ah/Heuristic/Advisor.h"

#include "Failure.h"
#include "Identity.h"
#include "LogWriter.h"

#include "ah/Heuristic/Model.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"

#include <cmath>
#include <mutex>

namespace ah {

static llvm::Expected<std::vector<std::string>> modelFiles(const std::string &requested) {
  namespace fs = llvm::sys::fs;
  std::string folder = requested.empty() ? shippedHeuristicsFolder() : requested;
  std::vector<std::string> files;
  if (requested.empty() && !fs::exists(folder))
    return files;
  if (fs::is_regular_file(folder))
    return std::vector{folder};
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (llvm::StringRef(entry->path()).ends_with(".json"))
      files.push_back(entry->path());
  if (error)
    return failWith("{0}: cannot read the heuristics folder: {1}", folder, error.message());
  llvm::sort(files);
  return files;
}

/// `name` as one component of a path.
static std::string pathPart(std::string name) {
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  return name;
}

struct Advisor::State {
  HeuristicOptions options;
  Registry registry;
  std::vector<Model> models;
  DecisionId measuredId;
  /// Median feedback, best first, by `Context::key()`.
  llvm::StringMap<std::vector<Measurement>> measured;

  /// Guards the two maps below, which are keyed by the log's path.
  std::mutex mutex;
  std::map<std::string, LogWriter> writers;
  std::map<std::pair<std::string, std::string>, llvm::StringMap<double>> collected;

  llvm::Error readModels() {
    llvm::Expected<std::vector<std::string>> files = modelFiles(options.heuristicsFolder);
    if (!files)
      return files.takeError();
    // Parsing the models is most of a small module's time.
    std::vector<std::optional<llvm::Expected<Model>>> read(files->size());
    llvm::DefaultThreadPool pool;
    for (size_t i = 0; i < read.size(); ++i)
      pool.async([&, i] { read[i].emplace(Model::read((*files)[i], registry)); });
    pool.wait();
    llvm::Error errors = llvm::Error::success();
    for (std::optional<llvm::Expected<Model>> &model : read) {
      if (!*model) {
        errors = llvm::joinErrors(std::move(errors), model->takeError());
        continue;
      }
      // A model that names its device comes before those that do not.
      auto isUnnamed = [](const Model &model) { return model.ids()[0].device.name.empty(); };
      auto place = isUnnamed(**model) ? models.end() : llvm::find_if(models, isUnnamed);
      models.insert(place, std::move(**model));
    }
    return errors;
  }

  llvm::Error readMeasurements() {
    if (options.measurements.empty())
      return llvm::Error::success();
    Log log;
    if (llvm::Error error = log.addFile(options.measurements))
      return error;
    if (!log.warnings().empty())
      return llvm::createStringError(log.warnings().front());
    measuredId = log.schema().id;
    std::vector<std::vector<Measurement>> byInput(log.inputs().size());
    for (const Log::Timing &timing : log.timings())
      byInput[timing.input].push_back({log.choices()[timing.choice], timing.median});
    for (auto [context, results] : llvm::zip_equal(log.inputs(), byInput)) {
      std::ranges::sort(results, {}, [](const Measurement &result) {
        return std::tie(result.feedback, result.choice);
      });
      measured[context.key()] = std::move(results);
    }
    return llvm::Error::success();
  }

  DecisionId withBackend(DecisionId id) const {
    if (id.backend.empty())
      id.backend = registry.find(id.name).defaultBackend;
    return id;
  }

  /// Why what was recorded for `recorded` does not apply to `wanted`. PyTorch records neither a
  /// device name nor a generator version, so those may be missing.
  std::optional<std::string> mismatch(const DecisionId &wanted, const DecisionId &recorded) const {
    if (wanted == recorded)
      return std::nullopt;
    DecisionId found = withBackend(recorded);
    if (found.device.name.empty())
      found.device.name = wanted.device.name;
    if (found.generatorVersion == 0)
      found.generatorVersion = wanted.generatorVersion;
    return idDifference(withBackend(wanted), found);
  }

  /// The offered choices that the measurements hold for this very input and that did not fail.
  Ranking rankByMeasurements(const Question &question) const {
    if (measured.empty() || question.id.name != measuredId.name)
      return {};
    if (std::optional<std::string> why = mismatch(question.id, measuredId))
      return {.reason = "the measurements file does not apply: " + *why};
    std::vector<Measurement> results = measured.lookup(question.context.key());
    llvm::erase_if(results, [&](const Measurement &result) {
      return std::isinf(result.feedback) || !llvm::is_contained(question.choices, result.choice);
    });
    if (results.empty())
      return {};

    Ranking ranking{.source = Source::Measured,
                    .reason = llvm::formatv("the best of {0} measured", results.size())};
    auto fallback = std::ranges::find(results, question.fallback, &Measurement::choice);
    if (fallback != results.end() && fallback != results.begin() &&
        fallback->feedback <= results[0].feedback * question.measuredMargin) {
      std::rotate(results.begin(), fallback, fallback + 1);
      ranking.reason = "no other choice measured more than " +
                       formatNumber(question.measuredMargin) + " times as fast";
    }
    for (Measurement &result : results)
      ranking.choices.push_back(std::move(result.choice));
    return ranking;
  }

  const Model *findModel(const DecisionId &wanted) const {
    for (const Model &model : models)
      for (const DecisionId &id : model.ids())
        // The first two tests only spare the making of a message.
        if (id.name == wanted.name &&
            (id.device.name.empty() || id.device.name == wanted.device.name) &&
            !mismatch(wanted, id))
          return &model;
    return nullptr;
  }

  std::string whyNoModel(const DecisionId &wanted) const {
    for (const Model &model : models)
      for (const DecisionId &id : model.ids())
        if (id.name == wanted.name && id.device.name == wanted.device.name)
          return model.fileName() + " does not apply: " + mismatch(wanted, id).value_or("");
    return "there is no " + wanted.name + " model for " +
           (wanted.device.name.empty() ? describe(wanted.device) : wanted.device.name);
  }

  llvm::Expected<Ranking> rankByModel(const Question &question, size_t k, bool mustBeSure) const {
    if (!options.uses(question.id.name))
      return Ranking{.reason = question.id.name + " is not in the use list"};
    if (!question.precondition)
      return Ranking{.reason = "the precondition does not hold"};
    const Model *model = findModel(question.id);
    if (!model)
      return Ranking{.reason = whyNoModel(question.id)};
    llvm::Expected<Prediction> prediction =
        model->predict(question.id.device, question.context, question.choices);
    if (!prediction)
      return prediction.takeError();
    if (prediction->verdict == Verdict::OutOfRange)
      return Ranking{.reason = std::move(prediction->doubt)};
    if (prediction->verdict == Verdict::Unsafe || prediction->order.empty() ||
        (mustBeSure && prediction->verdict != Verdict::Sure))
      return Ranking{.reason = model->fileName() + " is unsure: " + prediction->doubt};

    Ranking ranking{.source = Source::Learned, .reason = "picked by " + model->fileName()};
    if (model->ids()[0].device.name.empty())
      ranking.reason += ", which names no device but has this capability and shared memory";
    for (uint32_t index : llvm::ArrayRef(prediction->order).take_front(k))
      ranking.choices.push_back(question.choices[index]);
    return ranking;
  }

  /// The one order of every decision.
  llvm::Expected<Ranking> rank(const Question &question, size_t k, bool mustBeSure) const {
    if (question.forced) {
      if (!llvm::is_contained(question.choices, *question.forced))
        return failWith("'{0}' is not a choice of {1} here; the choices are {2}", *question.forced,
                        question.id.name, llvm::join(question.choices, ", "));
      return Ranking{{*question.forced}, Source::Override, "forced by the user"};
    }
    Ranking byMeasurements = rankByMeasurements(question);
    if (!byMeasurements.choices.empty()) {
      byMeasurements.choices.resize(std::min(k, byMeasurements.choices.size()));
      return byMeasurements;
    }
    llvm::Expected<Ranking> byModel = rankByModel(question, k, mustBeSure);
    if (byModel && !byMeasurements.reason.empty())
      byModel->reason += "; " + byMeasurements.reason;
    return byModel;
  }
};

Advisor::Advisor(std::unique_ptr<State> state) : state(std::move(state)) {}
Advisor::~Advisor() = default;

llvm::Expected<std::unique_ptr<Advisor>> Advisor::create(HeuristicOptions options,
                                                         Registry registry) {
  auto state = std::make_unique<State>();
  state->options = std::move(options);
  state->registry = std::move(registry);
  if (llvm::Error error = state->readModels())
    return error;
  if (llvm::Error error = state->readMeasurements())
    return error;
  return std::unique_ptr<Advisor>(new Advisor(std::move(state)));
}

const HeuristicOptions &Advisor::options() const { return state->options; }

llvm::Expected<Answer> Advisor::choose(const Question &question) const {
  llvm::Expected<Ranking> ranking = state->rank(question, 1, /*mustBeSure=*/true);
  if (!ranking)
    return ranking.takeError();
  return Answer{ranking->choices.empty() ? question.fallback : ranking->choices[0], ranking->source,
                std::move(ranking->reason)};
}

llvm::Expected<Ranking> Advisor::topK(const Question &question, size_t k,
                                      std::span<const std::string> alwaysIncluded) const {
  llvm::Expected<Ranking> ranking = state->rank(question, k, /*mustBeSure=*/false);
  if (!ranking || ranking->source == Source::Fallback || ranking->source == Source::Override)
    return ranking;
  for (const std::string &choice : alwaysIncluded)
    if (llvm::is_contained(question.choices, choice) &&
        !llvm::is_contained(ranking->choices, choice))
      ranking->choices.push_back(choice);
  return ranking;
}

llvm::Expected<std::vector<Measurement>>
Advisor::collect(const Question &question,
                 llvm::function_ref<double(const std::string &)> measure) const {
  std::vector<Measurement> results;
  if (!state->options.collects(question.id.name) || !question.precondition)
    return results;
  for (const std::string &choice : question.choices)
    results.push_back({choice, measure(choice)});
  if (llvm::Error error = record(question.id, question.context, results))
    return error;
  return results;
}

llvm::Error Advisor::record(const DecisionId &id, const Context &context,
                            std::span<const Measurement> measurements) const {
  llvm::Expected<std::string> path = logPath(id);
  if (!path)
    return path.takeError();
  std::scoped_lock lock(state->mutex);
  LogWriter &writer = state->writers.try_emplace(*path, *path).first->second;
  if (llvm::Error error = writer.append(state->withBackend(id), context, measurements))
    return error;
  llvm::StringMap<double> &feedback = state->collected[{*path, context.key()}];
  for (const Measurement &measurement : measurements)
    feedback[measurement.choice] = measurement.feedback;
  return llvm::Error::success();
}

std::optional<double> Advisor::collectedFeedback(const DecisionId &id, const Context &context,
                                                 std::string_view choice) const {
  std::string path = llvm::expectedToOptional(logPath(id)).value_or("");
  std::scoped_lock lock(state->mutex);
  auto found = state->collected.find({path, context.key()});
  if (found == state->collected.end() || !found->second.contains(choice))
    return std::nullopt;
  return found->second.at(choice);
}

llvm::Expected<std::string> Advisor::logPath(const DecisionId &id) const {
  const HeuristicOptions &options = state->options;
  std::string name = pathPart(id.name);
  if (!id.backend.empty() && id.backend != state->registry.find(id.name).defaultBackend)
    name += "_" + pathPart(id.backend);
  if (!options.logPath.empty())
    return llvm::join(llvm::split(options.logPath, "{name}"), name);
  if (options.cacheDir.empty())
    return failWith("cannot log {0}: neither a log path nor a cache folder is set", id.name);
  return options.cacheDir + "/autoheuristic/" + pathPart(id.device.name) + "/" + name + ".txt";
}

llvm::Expected<std::set<std::string>> Advisor::loggedContexts(const DecisionId &id) const {
  llvm::Expected<std::string> path = logPath(id);
  if (!path)
    return path.takeError();
  return LogWriter(*path).loggedContexts(state->withBackend(id));
}

} // namespace ah
