#ifndef AH_HEURISTIC_MODEL_H
#define AH_HEURISTIC_MODEL_H

#include "ah/Heuristic/Registry.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace ah {

constexpr int kModelFormatVersion = 1;
constexpr uint64_t kMaxModelBytes = uint64_t{64} << 20;
constexpr int kMaxTreeDepth = 64;

enum class Verdict : uint8_t {
  Sure,
  /// The ranking stands, but its first choice is not to be taken without timing it.
  Unsure,
  /// The input fell into a leaf whose choice was too slow for some training input.
  Unsafe,
  /// The input is unlike those of training, and there is no ranking.
  OutOfRange,
};

struct Prediction {
  Verdict verdict = Verdict::Unsure;
  /// Indices of offered choices, best first. Those that the model cannot judge are left out.
  std::vector<uint32_t> order;
  /// What is compared with the model's threshold.
  double confidence = 0;
  /// Why the verdict is not `Sure`.
  std::string doubt;
};

/// A trained model, as docs/formats.md describes it. Copies share their immutable contents.
class Model {
public:
  static llvm::Expected<Model> read(const std::string &path, const Registry &registry);
  /// `path` is for messages.
  static llvm::Expected<Model> parse(llvm::StringRef path, llvm::StringRef text,
                                     const Registry &registry);

  /// The file's name without its folder.
  const std::string &fileName() const;
  /// One for each device that the model may answer for.
  std::span<const DecisionId> ids() const;

  /// Fails if the model needs a feature that the decision lacks.
  llvm::Expected<Prediction> predict(const Device &device, const Context &context,
                                     std::span<const std::string> choices) const;

  struct Contents;

private:
  explicit Model(std::shared_ptr<const Contents> contents) : contents(std::move(contents)) {}
  std::shared_ptr<const Contents> contents;
};

} // namespace ah

#endif
