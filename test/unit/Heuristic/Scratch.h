#ifndef AH_TEST_HEURISTIC_SCRATCH_H
#define AH_TEST_HEURISTIC_SCRATCH_H

#include "ah/Heuristic/Advisor.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace ah::test {

/// The value, or the end of the test with the error's message.
template <typename T>
T must(llvm::Expected<T> result) {
  if (!result)
    throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

inline testing::AssertionResult succeeds(llvm::Error error) {
  if (!error)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << llvm::toString(std::move(error));
}

inline testing::AssertionResult says(llvm::StringRef text, llvm::StringRef part) {
  if (text.contains(part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text.str() << "' lacks '" << part.str() << "'";
}

inline testing::AssertionResult failsWith(llvm::Error error, llvm::StringRef part) {
  return says(llvm::toString(std::move(error)), part);
}

/// A decision named `test`, and a folder that lasts for one test.
class Scratch : public testing::Test {
protected:
  Scratch() {
    folder = testing::TempDir() + "ah-XXXXXX";
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    options.cacheDir = folder;
    options.heuristicsFolder = folder;
    question.context.add("fa", 5);
  }
  ~Scratch() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string &name, const std::string &text) const {
    std::ofstream(folder + "/" + name, std::ios::binary) << text;
    return folder + "/" + name;
  }

  static std::string read(const std::string &path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
  }

  std::unique_ptr<Advisor> advisor() const { return must(Advisor::create(options, registry)); }

  std::string folder;
  HeuristicOptions options;
  Registry registry;
  Question question{{"test", {"Test GPU", 232448, 90}}, {}, {"a", "b", "c"}, "fallback"};
};

} // namespace ah::test

#endif
