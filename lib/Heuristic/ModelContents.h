#ifndef AH_LIB_HEURISTIC_MODELCONTENTS_H
#define AH_LIB_HEURISTIC_MODELCONTENTS_H

#include "ah/Heuristic/Model.h"

namespace ah {

struct Model::Contents {
  enum class Kind : uint8_t {
    /// One tree whose leaves rank choices by name.
    Decision,
    /// Trees whose sum is a choice's speed: higher is better.
    Regression,
    /// Trees whose sum is a choice's cost: lower is better.
    Boosted,
  };

  /// A number that trees compare.
  struct Column {
    enum class Source : uint8_t { Number, Category, Candidate, Choice };
    Source source;
    /// The feature or the choice.
    std::string name;
    std::string category;
    /// Among the definition's candidate features.
    size_t candidateIndex = 0;
  };

  /// The values that a feature took in training.
  struct Range {
    std::string feature;
    bool categorical = false;
    double low = 0;
    double high = 0;
    std::vector<std::string> categories;
  };

  /// A step goes to `next`, or to the node after it if the column is above the threshold. A leaf
  /// leads to itself, so that a fixed number of steps needs no branch.
  struct Node {
    float threshold;
    uint32_t column;
    uint32_t next;
    /// A leaf's index in `scores` or `rankings`.
    uint32_t leaf;
  };

  struct Tree {
    uint32_t root;
    int depth;
  };

  struct LeafRanking {
    std::vector<std::pair<std::string, double>> choices;
    bool unsafe = false;
  };

  std::string path;
  std::string fileName;
  std::vector<DecisionId> ids;
  Definition definition;
  Kind kind = Kind::Decision;
  std::vector<Range> ranges;
  /// The factor by which a number may lie outside its range.
  double rangeSlack = 1;
  std::vector<Column> columns;
  /// Choices that can be scored without candidate features.
  std::vector<std::string> knownChoices;
  std::optional<double> threshold;
  /// Whether a leaf's later choices stand in for one that is not offered.
  bool nextBest = false;
  std::vector<Tree> trees;
  std::vector<Node> nodes;
  std::vector<double> scores;
  std::vector<LeafRanking> rankings;
};

} // namespace ah

#endif
