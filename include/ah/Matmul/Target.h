#ifndef AH_MATMUL_TARGET_H
#define AH_MATMUL_TARGET_H

#include <cstdint>
#include <span>
#include <string_view>

namespace ah {

/// A device that we compile for. Rates are datasheet figures.
struct Target {
  std::string_view name;
  /// The CUDA device name that logs and models are filed under.
  std::string_view deviceName;
  /// The compute capability times ten; 0 for the CPU.
  int capability = 0;
  int multiprocessors = 1;
  /// The most that one block may use.
  int sharedMemoryBytes = 0;
  int64_t l2Bytes = 0;
  double memoryGBps = 0;
  double halfTflops = 0;
  double tf32Tflops = 0;
  double floatTflops = 0;

  bool isCpu() const { return capability == 0; }
  bool isHopper() const { return capability == 90; }
  /// The NVPTX processor name.
  std::string_view chip() const { return isHopper() ? "sm_90a" : "sm_80"; }
};

std::span<const Target> allTargets();
/// Null for an unknown name.
const Target *findTarget(std::string_view name);

} // namespace ah

#endif
