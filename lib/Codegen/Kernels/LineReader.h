#ifndef AH_CODEGEN_KERNELS_LINEREADER_H
#define AH_CODEGEN_KERNELS_LINEREADER_H

#include "GlobalMatrix.h"

namespace ah {

/// The lines of one operand that a warp of a `stream` kernel reads, with several steps in flight.
/// A lane has a quarter of each step of every eighth line.
class LineReader {
public:
  struct Options {
    int lines;
    int stages;
    int stepK;
    bool realigns;
    /// A lane's elements are adjacent, as they have to be if narrow weights are to fill a chunk.
    bool adjacent;
    bool streaming;
    /// The warp's ring in shared memory. Without one, the steps wait in registers.
    std::optional<Val> sharedRing;
  };

  LineReader(const GlobalMatrix &matrix, Val batch, Val firstLine, const Options &options);

  void prefetch(Val step) const;
  /// Loads into shared memory are asynchronous copies, which the caller commits and awaits.
  void load(int stage, Val step) const;
  /// For each line, the lane's quarter of a step.
  std::vector<Vals> loaded(int stage) const;
  /// For each line, the lane's 4 of the 16 elements from `firstK`, with zeros past the end.
  std::vector<Vals> gather(Val firstK) const;

private:
  int slot(int stage, int line, int chunk) const;
  Val chunkAddress(int line, int chunk, Val step) const;
  int stepBytes() const { return 4 * kChunkBytes * chunks; }
  /// The place in the shared ring of byte `ofLane + further`, with the steps of all lines in a row.
  Val sharedAddress(int stage, Val ofLane, int further) const;
  void copyToShared(int stage, Val step) const;

  KernelBuilder &b;
  const GlobalMatrix &matrix;
  Val batch;
  Val firstLine;
  Options options;
  int chunks;
  int chunkWords;
  Variables ring;
  Vals starts;
};

} // namespace ah

#endif
