#ifndef AH_LIB_ANALYSIS_EPILOGUE_H
#define AH_LIB_ANALYSIS_EPILOGUE_H

#include "ah/Analysis/Contraction.h"

namespace ah {

/// How many producers are looked through, which keeps a match's time independent of the module.
constexpr int kMaxProducers = 32;

/// The term as an epilogue can compute it, reading through broadcasts, transposes and extensions.
/// Null if it cannot, as when the term varies along k.
Term asEpilogueTerm(const Term &term, const Axes &axes);

/// An element that the epilogue reads, with a window if it has one.
ArrayOperand inputOf(const Term &element, const Axes &axes);

/// Extends the epilogue over the longest run of elementwise users that leaves one value live.
void fuseConsumers(Contraction &contraction, Fuse fuse);

} // namespace ah

#endif
