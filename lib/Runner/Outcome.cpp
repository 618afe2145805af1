#include "Outcome.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

#include <cfloat>

namespace ah::runner {

void Outcome::execute(const Function &function, const Operands &operands,
                      const Verifier *verifier) {
  if (!verifier)
    return operands.run(function);
  verdict = verifier->check(function);
  error = verdict->error;
}

static double gigabytesPerSecond(const Outline &outline, double microseconds) {
  return static_cast<double>(outline.signature.bytes()) / microseconds / 1e3;
}

static double teraflops(const Outline &outline, double microseconds) {
  return outline.flops / microseconds / 1e6;
}

std::string Outcome::text(const Outline &outline) const {
  if (!error.empty())
    return "FAILED: " + error;
  std::vector<std::string> parts;
  if (microseconds)
    parts.push_back(llvm::formatv("{0,9:F2} us {1,7:F1} GB/s {2,7:F2} TFLOP/s", *microseconds,
                                  gigabytesPerSecond(outline, *microseconds),
                                  teraflops(outline, *microseconds)));
  if (verdict)
    parts.push_back(llvm::formatv("verified (worst error {0:F2} of its bound)", verdict->worst));
  if (verdict && verdict->unbounded > 0)
    parts.push_back(llvm::formatv("{0} elements have no finite bound", verdict->unbounded));
  return parts.empty() ? "ran" : llvm::join(parts, "  ");
}

void Outcome::printJson(nlohmann::ordered_json fields, const Outline &outline) const {
  for (const char *key : {"ok", "error", "verified", "worst", "where", "failed", "unbounded",
                          "microseconds", "gbps", "tflops"})
    fields[key] = nullptr;
  fields["ok"] = error.empty();
  if (!error.empty())
    fields["error"] = error;
  if (verdict) {
    fields["verified"] = verdict->error.empty();
    // JSON has no infinity.
    fields["worst"] = std::min<double>(verdict->worst, FLT_MAX);
    fields["where"] = verdict->where;
    fields["failed"] = verdict->failed;
    fields["unbounded"] = verdict->unbounded;
  }
  if (microseconds) {
    fields["microseconds"] = *microseconds;
    fields["gbps"] = gigabytesPerSecond(outline, *microseconds);
    fields["tflops"] = teraflops(outline, *microseconds);
  }
  llvm::outs() << fields.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)
               << "\n";
}

} // namespace ah::runner
