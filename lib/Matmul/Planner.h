#ifndef AH_MATMUL_PLANNER_H
#define AH_MATMUL_PLANNER_H

#include "ah/Matmul/KernelPlan.h"

namespace ah {

using Objection = std::optional<std::string>;

// Indices within one dimension are 32 bits wide, and kernels count a little past its end.
constexpr int64_t kMaxDimension = (int64_t{1} << 31) - (1 << 16);

/// The steps that the plans of all families share.
class Planner {
public:
  Planner(KernelPlan &plan, const Target &target)
      : plan(plan), problem(plan.problem), config(plan.config), target(target) {}

protected:
  static bool oneOf(int value, std::initializer_list<int> allowed);
  static SharedTile swizzledTile(const Layout &layout, int extent, int stepK);

  bool throughRegisters() const { return config.registerLhs || config.registerRhs; }
  bool isF32() const { return problem.lhs.type == ElementType::F32; }
  bool widens() const { return isNarrow(plan.rhs.layout.type); }
  /// What a lane holds of scales and zeros for one row and group.
  int groupRegisters() const;
  int partialSumBytes() const;

  void planTiles();
  Objection planResources(int threads, int registers, int sharedBytes);

  KernelPlan &plan;
  const Problem &problem;
  const KernelConfig &config;
  const Target &target;
};

/// Completes a plan whose operands are set.
Objection planHopper(KernelPlan &plan, const Target &target);

} // namespace ah

#endif
