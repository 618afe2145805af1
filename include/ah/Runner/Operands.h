#ifndef AH_RUNNER_OPERANDS_H
#define AH_RUNNER_OPERANDS_H

#include "ah/Runner/Session.h"

namespace ah::runner {

/// A buffer for each parameter of a function.
class Operands {
public:
  Operands(Session &session, const Signature &signature);

  /// Floats have deviation `firstScale` in the first argument and `otherScale` in the others.
  void randomize(float firstScale = 1, float otherScale = 1);
  void assign(size_t argument, std::string_view bytes);
  /// Undoes a run: results become 0xFF, and memref arguments and guards are as before it.
  void reset() const;
  /// Resets, calls and waits.
  void run(const Function &function) const;

  size_t size() const { return buffers.size(); }
  const ArrayType &type(size_t parameter) const { return types[parameter]; }
  const Buffer &buffer(size_t parameter) const { return buffers[parameter]; }
  bool isResult(size_t parameter) const { return parameter >= argumentCount; }
  /// `argument 1` or `result 0`.
  std::string name(size_t parameter) const;
  std::vector<void *> addresses() const;
  /// The parameters that the function may write: results, then memref arguments.
  std::vector<size_t> outputs() const;
  std::string read(size_t parameter) const;
  /// A copy of each of `outputs()`.
  std::vector<Buffer> snapshot() const;

private:
  void keepOriginal(size_t argument);

  Session &session;
  std::vector<ArrayType> types;
  size_t argumentCount;
  std::vector<Buffer> buffers;
  /// Of the memref arguments.
  std::map<size_t, Buffer> originals;
};

} // namespace ah::runner

#endif
