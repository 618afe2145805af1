#ifndef AH_LIB_ANALYSIS_GROUPS_H
#define AH_LIB_ANALYSIS_GROUPS_H

#include "ah/Analysis/Contraction.h"

namespace ah {

/// The term as a scale or a zero of the right operand: a function of at most one element, which is
/// the same within groups along k. It reads through broadcasts and exact casts. Null if it is none.
Term asGroupTerm(const Term &term, const Axes &axes);

/// For such a term. 0 if it is the same for all k.
int64_t groupSizeOf(const Term &term, const Axes &axes);

/// Such a term as groups by n, either way round. Nothing if its groups have another size.
std::optional<ArrayOperand> groupOperandOf(const Term &term, const Axes &axes, int64_t groupSize);

} // namespace ah

#endif
