#ifndef AH_MATMUL_KERNELCONFIG_H
#define AH_MATMUL_KERNELCONFIG_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ah {

enum class Family : uint8_t {
  /// cuBLAS, after a cast of narrow weights. On the CPU: the same cast, then plain loops.
  Extern,
  /// Tiled loops for the CPU.
  Loops,
  /// Few activation rows: weights stream from memory through registers into `mma.sync`.
  Stream,
  /// TMA and `wgmma`, with producer and consumer warps.
  Hopper,
  /// `cp.async` and `mma.sync`.
  Ampere,
  /// Exact f32 on the CUDA cores.
  Simt,
};

/// What was chosen for a product. Resources and launch sizes are derived from it (`KernelPlan`).
/// A field that a family does not use is 0.
struct KernelConfig {
  Family family = Family::Extern;
  int tileM = 0;
  int tileN = 0;
  int tileK = 0;
  /// Warps that multiply.
  int warps = 0;
  /// Steps of k in flight.
  int stages = 0;
  /// Blocks that share the k range of one tile. With 0, blocks stay and take tile after tile.
  int splitK = 0;
  /// This many blocks on each multiprocessor all take equally many steps, and so share some tiles.
  int streamK = 0;
  /// Blocks that share their loads.
  int cluster = 0;
  /// Those blocks' tiles lie side by side, so that they share the other operand.
  bool abreast = false;
  /// Two warpgroups take tiles in turn, so that one stores while the other multiplies.
  bool alternate = false;
  /// The operand that reaches `wgmma` through registers, where it can be widened or realigned.
  bool registerLhs = false;
  bool registerRhs = false;
  /// Operands that are first copied to an aligned pitch. The copy also widens narrow weights, and
  /// transposes f32 that `wgmma` could not read.
  bool copyLhs = false;
  bool copyRhs = false;
  /// The product's own kernel makes those copies, while it multiplies.
  bool overlap = false;
  /// Operands of a `stream` kernel whose steps wait in shared memory, and not in registers.
  bool sharedLhs = false;
  bool sharedRhs = false;

  bool copies() const { return copyLhs || copyRhs; }

  /// The one spelling, for logs, models, remarks and IR: `extern`, `stream_m8_n32_w8_s4`.
  std::string name() const;
  /// Also reads PyTorch's names of the library choices (`choiceName`).
  static std::optional<KernelConfig> parse(std::string_view name);

  bool operator==(const KernelConfig &) const = default;
};

} // namespace ah

#endif
