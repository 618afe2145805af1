#include "CandidateFeatures.h"
#include "ProblemFeatures.h"

#include "ah/Matmul/PadCost.h"

#include "llvm/ADT/STLExtras.h"

namespace ah {
namespace {

using namespace features;

void describePadding(const Load &load, const Padding &padding, bool pads, RowWriter &put) {
  describeProblem(load, put);
  put("is_pad", pads);
  bool copiesLhs = (padding.m != 0 || padding.k != 0) && !padding.prepaddedLhs;
  bool copiesRhs = (padding.k != 0 || padding.n != 0) && !padding.prepaddedRhs;
  double copied = load.batch * ((copiesLhs ? load.m * load.k * load.lhsBytes : 0) +
                                (copiesRhs ? load.k * load.n * load.rhsBytes : 0));
  double copyMicroseconds = 2 * copied / (load.target.memoryGBps * 1e3);
  put("copies", static_cast<double>(copiesLhs) + static_cast<double>(copiesRhs));
  put("copy_us", copyMicroseconds);
  put("copy_over_roofline", copyMicroseconds / load.rooflineMicroseconds());
  put("copy_over_compute", copyMicroseconds / load.computeMicroseconds());
  put("growth", (1 + real(padding.m) / load.m) * (1 + real(padding.k) / load.k) *
                    (1 + real(padding.n) / load.n));
  put("estimated_gain", paddingGain(load.problem, padding, load.target));
  put("least_alignment", std::min({lineAlignment(load.problem.lhs), lineAlignment(load.problem.rhs),
                                   lineAlignment(load.problem.result)}));
}

void describePaddings(const Device &device, const Context &context,
                      std::span<const std::string> choices, std::span<float> rows) {
  std::optional<Load> load = Load::of(device, context);
  std::optional<Padding> padding = llvm::expectedToOptional(paddingOf(context));
  if (!load || !padding)
    return;
  for (auto [index, choice] : llvm::enumerate(choices)) {
    RowWriter put{&rows[index * (rows.size() / choices.size())]};
    if (choice == kOrigChoice || choice == kPadChoice)
      describePadding(*load, *padding, choice == kPadChoice, put);
  }
}

} // namespace

CandidateFeatures padFeatures() {
  CandidateFeatures features{.compute = describePaddings};
  RowWriter put{.names = &features.names};
  describePadding(Load::any(), {}, false, put);
  return features;
}

std::optional<size_t> analyticPadPick(const Device &device, const Context &context,
                                      std::span<const std::string> choices) {
  std::optional<Load> load = Load::of(device, context);
  std::optional<Padding> padding = llvm::expectedToOptional(paddingOf(context));
  if (!load || !padding)
    return std::nullopt;
  bool pays = paddingPays(load->problem, *padding, load->target);
  auto found = llvm::find(choices, pays ? kPadChoice : kOrigChoice);
  return found == choices.end() ? std::nullopt : std::optional<size_t>(found - choices.begin());
}

} // namespace ah
