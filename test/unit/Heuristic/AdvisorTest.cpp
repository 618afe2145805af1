#include "Scratch.h"

#include <cmath>

using namespace ah;
using namespace ah::test;
using Names = std::vector<std::string>;

namespace {

double score(const std::string &choice) { return choice[0] - 'a' + 1; }

class AdvisorTest : public Scratch {
protected:
  /// A model of the test decision, with `fields` over those of a small decision tree.
  void model(const std::string &fields = "", const std::string &file = "model.json") {
    write(file, R"({"format_version": 1, "name": "test", "device_name": "Test GPU",
      "shared_memory": 232448, "device_capa": [9, 0], "kind": "decision",
      "columns": [{"feature": "fa"}], "range": [{"feature": "fa", "min": 1, "max": 100}],
      "trees": [[0, 5, {"choices": [["b", 0.6], ["x", 0.3], ["c", 0.1]]},
                       {"choices": [["c", 1]]}]])" +
                    (fields.empty() ? "" : ", " + fields) + "}");
  }

  void measure(const std::vector<Measurement> &results) {
    options.logPath = options.measurements = folder + "/measured.txt";
    ASSERT_TRUE(
        succeeds(must(Advisor::create({.heuristicsFolder = folder, .logPath = options.logPath}))
                     ->record(question.id, question.context, results)));
  }

  Answer answer() { return must(advisor()->choose(question)); }

  Answer answerAt(FeatureValue fa) {
    question.context = Context().add("fa", std::move(fa));
    return answer();
  }

  testing::AssertionResult fallsBack(llvm::StringRef because) {
    Answer got = answer();
    if (got.source != Source::Fallback || got.choice != question.fallback)
      return testing::AssertionFailure() << got.choice << ": " << got.reason;
    return says(got.reason, because);
  }
};

TEST_F(AdvisorTest, CollectingLogsEveryChoiceAndReturnsTheFallback) {
  options.collect = splitNames("foo, test");
  auto collecting = advisor();
  EXPECT_EQ(must(collecting->collect(question, score)),
            (std::vector<Measurement>{{"a", 1}, {"b", 2}, {"c", 3}}));
  EXPECT_EQ(must(collecting->choose(question)).choice, "fallback");
  EXPECT_EQ(collecting->collectedFeedback(question.id, question.context, "b"), 2);
  EXPECT_EQ(collecting->collectedFeedback(question.id, question.context, "d"), std::nullopt);
  EXPECT_EQ(read(folder + "/autoheuristic/Test_GPU/test.txt"),
            R"({"shared_memory": 232448, "device_capa": [9, 0], "name": "test", )"
            R"("numerical_features": ["fa"], "categorical_features": [], "format_version": 1, )"
            R"("device_name": "Test GPU", "backend": "", "generator_version": 0})"
            "\nfa,choice,feedback\n5,a,1\n5,b,2\n5,c,3\n");
}

TEST_F(AdvisorTest, NothingIsLoggedUnlessNamedAndThePreconditionHolds) {
  EXPECT_TRUE(must(advisor()->collect(question, score)).empty());
  options.collect = {"foo"};
  EXPECT_TRUE(must(advisor()->collect(question, score)).empty());
  options.collect = {"test"};
  question.precondition = false;
  EXPECT_TRUE(must(advisor()->collect(question, score)).empty());
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(AdvisorTest, CollectingAndUsingTogetherDoesBoth) {
  model();
  options.collect = {"test"};
  auto both = advisor();
  EXPECT_EQ(must(both->choose(question)).choice, "b");
  EXPECT_EQ(must(both->collect(question, score)).size(), 3U);
  EXPECT_EQ(must(both->loggedContexts(question.id)), std::set{question.context.key()});
}

TEST_F(AdvisorTest, LogPaths) {
  registry.add({.name = "test", .defaultBackend = "usual"});
  question.id.backend = "usual";
  EXPECT_EQ(must(advisor()->logPath(question.id)), folder + "/autoheuristic/Test_GPU/test.txt");
  question.id = {"../x", {"a/b"}, "other"};
  EXPECT_EQ(must(advisor()->logPath(question.id)), folder + "/autoheuristic/a_b/___x_other.txt");
  options.logPath = "logs/{name}.csv";
  EXPECT_EQ(must(advisor()->logPath({"mm"})), "logs/mm.csv");
}

TEST_F(AdvisorTest, SourcesComeInOneOrder) {
  EXPECT_TRUE(fallsBack("there is no test model for Test GPU"));
  model();
  EXPECT_EQ(answer().choice, "b");
  EXPECT_EQ(answer().source, Source::Learned);
  measure({{"a", INFINITY}, {"b", 3}, {"c", 2}, {"not offered", 1}});
  EXPECT_EQ(answer().choice, "c");
  EXPECT_EQ(answer().source, Source::Measured);
  EXPECT_EQ(answerAt(4).source, Source::Learned);
  question.forced = "a";
  EXPECT_EQ(answerAt(5).choice, "a");
  EXPECT_EQ(answer().source, Source::Override);
  question.forced = "z";
  EXPECT_TRUE(failsWith(advisor()->choose(question).takeError(), "the choices are a, b, c"));
}

TEST_F(AdvisorTest, AMeasuredChoiceMustBeatTheFallbackByTheMargin) {
  measure({{"a", 1.05}, {"b", 1}});
  question.fallback = "a";
  EXPECT_EQ(answer().choice, "b");
  question.measuredMargin = 1.1;
  EXPECT_EQ(answer().choice, "a");
  question.id.device.name = "Other GPU";
  EXPECT_TRUE(fallsBack("the measurements file does not apply: its device is Test GPU"));
}

TEST_F(AdvisorTest, AModelAnswersOnlyForItsOwnDeviceBackEndAndGenerator) {
  model(R"("backend": "one", "generator_version": 2, "also_devices": ["Twin"])");
  question.id.backend = "two";
  question.id.generatorVersion = 3;
  EXPECT_TRUE(fallsBack("its back end is 'one', not 'two'"));
  question.id.backend = "one";
  EXPECT_TRUE(fallsBack("its generator version is 2, not 3"));
  question.id.generatorVersion = 2;
  EXPECT_EQ(answer().choice, "b");
  question.id.device.name = "Lookalike";
  EXPECT_TRUE(fallsBack("no test model for Lookalike"));
  question.id.device.name = "Twin";
  EXPECT_EQ(answer().choice, "b");
}

TEST_F(AdvisorTest, AModelWithoutADeviceNameSaysSoAndComesLast) {
  model(R"("device_name": "", "trees": [{"choices": [["a", 1]]}])", "a.json");
  EXPECT_TRUE(says(answer().reason, "names no device"));
  model();
  EXPECT_EQ(answer().choice, "b");
  question.id.device = {"Older", 166912, 80};
  EXPECT_TRUE(fallsBack("no test model"));
}

TEST_F(AdvisorTest, ReasonsToFallBack) {
  model(R"("threshold": 0.6)");
  EXPECT_TRUE(fallsBack("confidence 0.600 is not above 0.600"));
  EXPECT_EQ(answerAt(6).choice, "c");
  EXPECT_EQ(answerAt(300000).reason, "fa = 300000 is outside the trained range 1 to 100");
  model(R"("trees": [{"choices": [["a", 1]], "unsafe": true}])");
  EXPECT_EQ(answerAt(5).source, Source::Fallback);
  EXPECT_TRUE(must(advisor()->topK(question, 2)).choices.empty());
  model();
  question.choices = {"a", "c"};
  EXPECT_TRUE(fallsBack("its choice is not offered"));
  model(R"("next_best": true)");
  EXPECT_EQ(answer().choice, "c");
  question.precondition = false;
  EXPECT_TRUE(fallsBack("precondition"));
  options.use = Names{"other"};
  EXPECT_TRUE(fallsBack("not in the use list"));
}

TEST_F(AdvisorTest, AnUnseenCategoryIsOutOfRange) {
  model(R"("columns": [{"feature": "fa", "equals": "x"}],
           "range": [{"feature": "fa", "values": ["x", "y"]}],
           "trees": [[0, 0.5, {"choices": [["a", 1]]}, {"choices": [["b", 1]]}]])");
  EXPECT_EQ(answerAt("x").choice, "b");
  EXPECT_EQ(answerAt("y").choice, "a");
  EXPECT_EQ(answerAt("z").reason, "fa = z was not seen in training");
}

TEST_F(AdvisorTest, TopKIgnoresTheThresholdAndAddsWhatIsAlwaysIncluded) {
  model(R"("threshold": 0.9)");
  EXPECT_EQ(must(advisor()->topK(question, 5)).choices, (Names{"b", "c"}));
  EXPECT_EQ(must(advisor()->topK(question, 1, Names{"b", "a", "z"})).choices, (Names{"b", "a"}));
}

TEST_F(AdvisorTest, ARegressionTreeAnswersOnlyBeyondItsThreshold) {
  model(R"("kind": "regression", "threshold": 1.5, "choices": ["a", "b"],
           "columns": [{"choice": "b"}, {"feature": "fa"}],
           "trees": [[0, 0.5, 1, [1, 5, 1.5, 1.6]]])");
  EXPECT_TRUE(fallsBack("unsure"));
  EXPECT_EQ(answerAt(6).choice, "b");
}

TEST_F(AdvisorTest, BoostedTreesScoreUnseenChoicesByDerivedAndCandidateFeatures) {
  auto lengths = [](const Device &, const Context &, std::span<const std::string> choices,
                    std::span<float> rows) {
    for (size_t i = 0; i < choices.size(); ++i)
      rows[i] = choices[i] == "opaque" ? 0 : static_cast<float>(choices[i].size());
  };
  auto twice = [](const Context &logged) {
    return Context().add("twice", 2 * logged.find("fa")->number());
  };
  registry.add({.name = "test", .derive = twice, .candidates = {{"length"}, lengths}});
  model(R"("kind": "boosted", "choices": [],
           "columns": [{"candidate": "length"}, {"feature": "twice"}],
           "trees": [[0, 1, 0, 1], [1, 10, 0, [0, 2, 0, -2]]])");
  question.choices = {"opaque", "ccc", "bb", "a"};
  EXPECT_EQ(answerAt(5).choice, "a");
  EXPECT_EQ(answerAt(6).choice, "ccc");
  EXPECT_EQ(must(advisor()->topK(question, 9)).choices, (Names{"ccc", "a", "bb"}));
}

TEST_F(AdvisorTest, BadModelsAreRefusedWithTheirFileAndCause) {
  std::string deep = R"({"choices": []})";
  for (int level = 0; level < 65; ++level)
    deep = "[0, 1, " + deep.append(R"(, {"choices": []}])");
  std::string nested = std::string(1 << 20, '[') + std::string(1 << 20, ']');
  for (const auto &[fields, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("format_version": 2)", "format version is 2"},
           {R"("kind": "forest")", "'forest' is unknown"},
           {R"("name": 5)", "'name' has the wrong type"},
           {R"("trees": [])", "no tree"},
           {R"("trees": [[1, 0, 0, 0]])", "uses column 1"},
           {R"("trees": [[0, 0, 0]])", "a split must be"},
           {R"("trees": [)" + deep + "]", "deeper than the limit"},
           {R"("range": )" + nested, "'feature' is missing"},
           {R"("kind": "boosted", "columns": [{"candidate": "x"}])", "no candidate feature 'x'"},
           {R"("trees": [)", "parse error at line"}}) {
    model(fields);
    std::string message = llvm::toString(Advisor::create(options).takeError());
    EXPECT_TRUE(says(message, "model.json: not a usable model: "));
    EXPECT_TRUE(says(message, cause));
  }
  model(R"("columns": [{"feature": "gone"}])");
  EXPECT_TRUE(failsWith(advisor()->choose(question).takeError(), "numerical feature 'gone'"));
}

TEST_F(AdvisorTest, MissingPathsAreErrors) {
  options.measurements = folder + "/none.txt";
  EXPECT_TRUE(failsWith(Advisor::create(options).takeError(), "none.txt: cannot open"));
  options.heuristicsFolder = folder + "/none";
  EXPECT_TRUE(failsWith(Advisor::create(options).takeError(), "cannot read the heuristics folder"));
}

} // namespace
