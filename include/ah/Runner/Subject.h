#ifndef AH_RUNNER_SUBJECT_H
#define AH_RUNNER_SUBJECT_H

#include "ah/Runner/Compiler.h"
#include "ah/Runner/ProblemSpec.h"

namespace ah::runner {

/// One item of a sweep or a collection.
struct Subject {
  Source source;
  bool tf32 = false;

  static Subject of(const ProblemSpec &spec);
  /// `options`, with what this subject allows besides.
  DecisionOptions adapt(DecisionOptions options) const;
};

/// Subjects as the command line names them.
struct SubjectList {
  std::vector<std::string> files;
  std::vector<std::string> problems;
  /// Files with one problem on each line. `#` starts a comment.
  std::vector<std::string> problemLists;
  /// `8x768`, for each argument with a dynamic size of each file's entry.
  std::vector<std::string> shapes;

  std::vector<Subject> read(const std::string &entry) const;
};

} // namespace ah::runner

#endif
