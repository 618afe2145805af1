// A model that is accepted must rank only offered choices, each at most once.

#include "ah/Heuristic/Model.h"
#include "ah/Matmul/Features.h"

#include <set>

using namespace ah;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::optional<Model> model =
      llvm::expectedToOptional(Model::parse("model", {data, size}, matmulRegistry()));
  if (!model)
    return 0;
  const std::vector<std::string> choices = {"extern_mm", "stream_m8_n32_w8_s4", "orig", "pad"};
  for (int64_t m : {0, 8, 4095}) {
    Problem problem{1, m, 1024, 1024};
    problem.lhs = problem.result = Matrix::rowMajor(ElementType::F16, m, 1024);
    problem.rhs = Matrix::columnMajor(ElementType::F16, 1024, 1024);
    std::optional<Prediction> prediction = llvm::expectedToOptional(
        model->predict(model->ids()[0].device, padContext(problem, paddingOf(problem)), choices));
    if (!prediction)
      continue;
    std::set<uint32_t> ranked(prediction->order.begin(), prediction->order.end());
    if (ranked.size() != prediction->order.size() ||
        (ranked.empty() ? prediction->verdict == Verdict::Sure
                        : *ranked.rbegin() >= choices.size()))
      llvm::report_fatal_error("the ranking is not one of the offered choices");
  }
  return 0;
}
