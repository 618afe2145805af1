#include "ah/Heuristic/Log.h"

#include "Scratch.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <csignal>
#include <random>
#include <thread>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ah;
using namespace ah::test;

namespace {

std::string header() {
  return R"({"shared_memory": 1, "device_capa": [9, 0], "name": "test", )"
         R"("numerical_features": ["m"], "categorical_features": ["flag"]})"
         "\nm,flag,choice,feedback\n";
}

std::string clean() { return header() + "8,True,a,0.25\n8,True,b,inf\n16,False,a,1e-05\n"; }

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// The clean form of a log, or the message that refuses it.
std::string reread(const std::string &text) {
  Log log;
  llvm::Error error = log.addText("log", text);
  return error ? llvm::toString(std::move(error)) : log.text();
}

TEST(LogReading, NumbersAreSpelledAsPythonDoes) {
  EXPECT_EQ(formatNumber(0.10347199440002441), "0.10347199440002441");
  EXPECT_EQ(formatNumber(0.0001), "0.0001");
  EXPECT_EQ(formatNumber(0.00001), "1e-05");
  EXPECT_EQ(formatNumber(100000), "100000");
  EXPECT_EQ(formatNumber(INFINITY), "inf");
}

TEST(LogReading, FilesAsPeopleSaveThemGiveTheCleanResult) {
  std::string inCells =
      R"("{""shared_memory"": 1"," ""device_capa"": [9", 0]," ""name"": ""test""")"
      R"(," ""numerical_features"": [""m""]"," ""categorical_features"": )"
      "[\"\"flag\"\"]}\"\n"
      "m,flag,choice,feedback,,\n"
      "8,TRUE,a,0.25,,\n,,,,,\n8,TRUE,b,inf,,\n16,FALSE,a,1.00E-05,,\n";
  for (const std::string &saved : {
           clean(),
           replaced(clean(), "\n", "\r\n"),
           replaced(clean(), "\n", "\r"),
           "\xEF\xBB\xBF" + clean(),
           "\n" + replaced(clean(), "\n", "\n\n"),
           inCells,
           replaced(replaced(inCells, ",", ";"), ".", ","),
           replaced(inCells, ",", "\t"),
           header() + " 8.0 , True , a , 0.25 \n\"8\",\"True\",\"b\",\"inf\"\n16,False,a,1e-5\n",
           replaced(replaced(clean(), "feedback", "\"feedback\""), "True", "\"TRUE\""),
           replaced(clean(), "16,", "\xEF\xBB\xBF" + header() + "16,"),
           replaced(clean(), R"({"shared)", R"({"choices": ["a", "b"], "shared)"),
       })
    EXPECT_EQ(reread(saved), clean()) << saved;
}

TEST(LogReading, BadFilesNameTheLineAndTheCause) {
  for (const auto &[text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "log:1: the file is empty"},
           {"m,choice,feedback\n", "log:1: a log starts with one line of JSON"},
           {"\xFF\xFE{", "UTF-16"},
           {replaced(clean(), "{", R"({"format_version": 2, )"), "format version is 2"},
           {replaced(clean(), "m,flag", "n,flag"), "log:2: column 'n'"},
           {replaced(clean(), "m,flag", "m"), "log:2: the feature 'flag' has no column"},
           {clean() + "8,True,0.5\n", "log:6: expected 4 cells, found 3"},
           {clean() + "x,True,a,1\n", "log:6: m = 'x' is not a finite number"},
           {clean() + "1.23457E+11,True,a,1\n", "log:6: m = 1.23457E+11 has been rounded"},
           {clean() + "8,True,a,nan\n", "log:6: the feedback 'nan' is not a number"},
           {clean() + "8,True,caf\xE9,1\n", "log:6: the text is not UTF-8"},
           {clean() + "8,\"True,a,1\n8,True,a,1\n", "log:6: a quote is never closed"},
           {clean() + replaced(clean(), "[9, 0]", "[8, 0]"), "log:6: this log does not belong"},
       })
    EXPECT_TRUE(says(reread(text), message));
}

TEST(LogReading, ATornLastLineIsReportedAndLeftOut) {
  Log log;
  ASSERT_TRUE(succeeds(log.addText("log", clean() + "16,False,b,0.1")));
  EXPECT_EQ(log.text(), clean());
  ASSERT_EQ(log.warnings().size(), 1U);
  EXPECT_TRUE(says(log.warnings()[0], "log:6: the last line has no line end"));
}

TEST(LogReading, TimingsAreMediansAndOneFailureSpoilsThem) {
  Log log;
  ASSERT_TRUE(succeeds(log.addText(
      "log", header() + "1,x,a,1\n1,x,b,1\n1,x,a,9\n1,x,b,inf\n1,x,b,1\n1,x,a,2\n1,x,a,4\n")));
  std::vector<Log::Timing> timings = log.timings();
  ASSERT_EQ(timings.size(), 2U);
  EXPECT_EQ(timings[0].median, 3);
  EXPECT_EQ(timings[0].repetitions, 4U);
  EXPECT_DOUBLE_EQ(timings[0].noise, std::sqrt(38.0 / 3) / 4);
  EXPECT_EQ(timings[1].median, INFINITY);
}

TEST(LogReading, WhateverIsAcceptedAfterDamageReadsBackTheSame) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  llvm::StringRef bytes = "\",;\t\r\n{}[]'=- 0e\xEF";
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = clean();
    for (int edit = 0; edit <= round % 3; ++edit)
      text.replace(random() % text.size(), random() % 3, random() % 3,
                   bytes[random() % bytes.size()]);
    std::string once = reread(text);
    if (once.starts_with("log:"))
      continue;
    ++accepted;
    ASSERT_EQ(reread(once), once) << text;
  }
  EXPECT_GT(accepted, 1000);
}

class LogWriting : public Scratch {
protected:
  LogWriting() { options.logPath = folder + "/log.txt"; }

  llvm::Error record(const Advisor &writer, const std::vector<Measurement> &results) const {
    return writer.record(question.id, question.context, results);
  }

  Log log() const {
    Log result;
    EXPECT_TRUE(succeeds(result.addFile(options.logPath)));
    EXPECT_TRUE(result.warnings().empty());
    return result;
  }
};

TEST_F(LogWriting, AnyTextSurvives) {
  std::vector<Measurement> results;
  for (std::string text : {"a,b", "say \"x\"", "two\nlines\r\n", " padded ", "TRUE", "=1+1", "'=x",
                           "'", "-1", "a;b", "\xC3\xA9", "{\"numerical_features\": 1}"}) {
    question.context.add(text, text);
    results.push_back({text, 0.1});
  }
  question.context.add("empty", "").add("wide", int64_t{1} << 62).add("real", 1e20);
  for (int time = 0; time < 2; ++time)
    ASSERT_TRUE(succeeds(record(*advisor(), results)));
  Log found = log();
  ASSERT_EQ(found.inputs().size(), 1U);
  EXPECT_EQ(found.inputs()[0], question.context);
  EXPECT_TRUE(std::ranges::equal(found.choices(), results, {}, {}, &Measurement::choice));
  EXPECT_TRUE(says(read(options.logPath), ",'=1+1,"));
}

TEST_F(LogWriting, AnotherLogOrFileIsLeftAsItIs) {
  ASSERT_TRUE(succeeds(record(*advisor(), {{"a", 1}})));
  std::string before = read(options.logPath) + "5,\"a,1\n5,b,2\n";
  write("log.txt", before);
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}}), "a quote in it is never closed"));
  before = replaced(before, "\"a,", "a,");
  write("log.txt", before);
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}, {"b", NAN}}), "'b' is not a number"));
  question.context.add("fb", 1);
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}}), "it lacks the feature 'fb'"));
  question.id.name = "other";
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}}), "its decision is 'test', not 'other'"));
  EXPECT_TRUE(failsWith(advisor()->loggedContexts(question.id).takeError(), "its decision"));
  EXPECT_EQ(read(options.logPath), before);

  write("log.txt", "notes");
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}}), "a log starts with"));
  EXPECT_EQ(read(options.logPath), "notes");
  options.logPath += "/below";
  EXPECT_TRUE(failsWith(record(*advisor(), {{"a", 1}}), "log.txt/below: cannot"));
}

TEST_F(LogWriting, AfterATearAtAnyByteOnlyWholeRowsRemain) {
  ASSERT_TRUE(succeeds(record(*advisor(), {{"a", 1}})));
  std::string first = read(options.logPath);
  ASSERT_TRUE(succeeds(record(*advisor(), {{"two\nlines", 0.125}})));
  std::string whole = read(options.logPath);
  testing::internal::CaptureStderr();
  for (size_t size = 0; size < whole.size(); ++size) {
    write("log.txt", whole.substr(0, size));
    size_t kept = size >= first.size() ? 1 : 0;
    EXPECT_EQ(must(advisor()->loggedContexts(question.id)).size(), kept) << size;
    EXPECT_TRUE(succeeds(record(*advisor(), {{"b", 2}}))) << size;
    EXPECT_EQ(log().rows().size(), kept + 1) << size;
  }
  EXPECT_TRUE(says(testing::internal::GetCapturedStderr(), "has been moved to"));
  EXPECT_TRUE(says(read(options.logPath + ".torn"), "lines\",0.125\n"));
}

TEST_F(LogWriting, AFullDiskHarmsNoEarlierRow) {
  ASSERT_TRUE(succeeds(record(*advisor(), {{"a", 1}})));
  std::string before = read(options.logPath);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  rlimit tight{before.size() + 8, usual.rlim_max};
  auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  llvm::Error error = record(*advisor(), {{"a", 1}, {"b", 2}});
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failsWith(std::move(error), "cannot write"));
  EXPECT_EQ(read(options.logPath), before);
}

TEST_F(LogWriting, ThreadsShareAnAdvisor) {
  auto shared = advisor();
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread &thread : threads)
      thread = std::jthread([&] {
        for (int row = 0; row < 100; ++row)
          EXPECT_TRUE(succeeds(record(*shared, {{"a", 1}})));
      });
  }
  EXPECT_EQ(log().rows().size(), 400U);
}

TEST_F(LogWriting, EightProcessesLoseNoAcknowledgedRowThoughSomeAreKilled) {
  using Counts = std::array<std::atomic<int>, 8>;
  constexpr int kRows = 200;
  void *memory =
      mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Counts &acknowledged = *new (memory) Counts{};
  std::array<pid_t, 8> children{};
  for (int child = 0; child < 8; ++child) {
    children[child] = fork();
    ASSERT_GE(children[child], 0);
    if (children[child] != 0)
      continue;
    auto writer = advisor();
    question.context = Context().add("fa", child);
    // Rows that span pages, since only then can a signal cut a write short.
    for (int row = 0; child % 2 == 1 || row < kRows; acknowledged[child] = ++row)
      if (!succeeds(record(*writer, {{std::string(5000, 'x'), static_cast<double>(row)}})))
        _exit(1);
    _exit(0);
  }
  for (int child = 1; child < 8; child += 2) {
    while (acknowledged[child] < 10 && waitpid(children[child], nullptr, WNOHANG) == 0)
      std::this_thread::yield();
    kill(children[child], SIGKILL);
  }
  for (pid_t child : children)
    waitpid(child, nullptr, 0);

  question.context = Context().add("fa", 8);
  ASSERT_TRUE(succeeds(record(*advisor(), {{"last", 0}})));
  Log found = log();
  std::array<int, 9> next{};
  for (const Log::Row &row : found.rows())
    ASSERT_EQ(row.feedback, next[std::get<int64_t>(found.inputs()[row.input].find("fa")->value)]++);
  for (int child = 0; child < 8; ++child)
    EXPECT_GE(next[child], std::max(acknowledged[child].load(), child % 2 == 0 ? kRows : 10));
  EXPECT_EQ(found.text(), read(options.logPath));
  munmap(memory, sizeof(Counts));
}

} // namespace
