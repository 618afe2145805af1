#ifndef AH_LIB_HEURISTIC_IDENTITY_H
#define AH_LIB_HEURISTIC_IDENTITY_H

#include "ah/Heuristic/Decision.h"

namespace ah {

/// "NVIDIA H200 (capability 9.0, 232448 bytes of shared memory)".
std::string describe(const Device &device);

/// The first way in which `found` is not `wanted`: "its back end is 'a', not 'b'".
std::optional<std::string> idDifference(const DecisionId &wanted, const DecisionId &found);

} // namespace ah

#endif
