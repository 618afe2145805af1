#include "ah/Runner/Subject.h"

#include "Files.h"

#include "llvm/ADT/StringExtras.h"

namespace ah::runner {

Subject Subject::of(const ProblemSpec &spec) { return {{spec.text(), spec.toLinalg()}, spec.tf32}; }

DecisionOptions Subject::adapt(DecisionOptions options) const {
  options.allowTf32 |= tf32;
  return options;
}

std::vector<Subject> SubjectList::read(const std::string &entry) const {
  std::vector<Subject> subjects;
  subjects.reserve(files.size() + problems.size());
  auto addProblem = [&](llvm::StringRef text) {
    subjects.emplace_back(Subject::of(ProblemSpec::parse(text))).source.name = text;
  };
  for (const std::string &path : files)
    subjects.push_back({{path, readText(path), entry, {}, shapes}});
  llvm::for_each(problems, addProblem);
  for (const std::string &path : problemLists) {
    std::string contents = readText(path);
    int number = 0;
    for (llvm::StringRef line : llvm::split(contents, '\n')) {
      ++number;
      try {
        if (llvm::StringRef text = line.split('#').first.trim(); !text.empty())
          addProblem(text);
      } catch (const Failure &failure) {
        throw Failure(path + ":" + llvm::Twine(number) + ": error: " + failure.what());
      }
    }
  }
  if (subjects.empty() && !problemLists.empty())
    throw Failure(problemLists.front() + ": error: the list holds no problem");
  return subjects;
}

} // namespace ah::runner
