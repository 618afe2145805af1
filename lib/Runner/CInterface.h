#ifndef AH_LIB_RUNNER_CINTERFACE_H
#define AH_LIB_RUNNER_CINTERFACE_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

namespace ah::runner {

/// How C calls the public functions of a module: with a stream, and then a pointer and the dynamic
/// sizes of each argument and result.
class CInterface {
public:
  /// How every header starts.
  static constexpr llvm::StringLiteral kMark = "/* Compiled by AutoHeuristic";

  /// Reads the functions' types, so it comes before the lowering.
  CInterface(mlir::ModuleOp module, std::string prefix);

  std::string header(llvm::StringRef target) const;
  /// Adds the functions of the header to the lowered code, and hides all others.
  void define(llvm::Module &code) const;

private:
  struct Parameter {
    std::string name;
    mlir::Type type;
    bool isWritten = false;
  };
  struct Entry {
    std::string symbol;
    std::string name;
    std::vector<Parameter> parameters;
  };

  static void define(const Entry &entry, llvm::Module &code);

  std::string prefix;
  std::vector<Entry> entries;
};

} // namespace ah::runner

#endif
