#include "ah/Analysis/View.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <numeric>

using namespace mlir;

namespace ah {

namespace {

/// A run that stays within one dimension, where its stride counts indices. One that does not move
/// has no dimension.
struct Piece {
  View::Run run;
  std::optional<size_t> dimension;
};

/// A view in terms of its tensor's dimensions.
struct Indices {
  SmallVector<int64_t> start;
  SmallVector<Piece, 4> pieces;
};

} // namespace

/// Nothing if a run does not divide evenly into the dimensions that it crosses.
static std::optional<Indices> indicesOf(const View &view, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> pitches = computeStrides(shape);
  Indices indices{delinearize(view.offset, pitches), {}};
  SmallVector<int64_t> last = indices.start;
  for (auto [loop, size, stride] : llvm::reverse(view.runs)) {
    if (size == 1 || stride == 0) {
      indices.pieces.push_back({{loop, size, 0}, std::nullopt});
      continue;
    }
    while (size > 1) {
      size_t d = llvm::count_if(pitches, [&](int64_t pitch) { return pitch > stride; });
      int64_t step = stride / pitches[d];
      int64_t taken = std::min(size, llvm::divideCeilSigned(shape[d], step));
      last[d] += (taken - 1) * step;
      if (stride % pitches[d] != 0 || taken == 1 || size % taken != 0 || last[d] >= shape[d])
        return std::nullopt;
      indices.pieces.push_back({{loop, taken, step}, d});
      size /= taken;
      stride *= taken;
    }
  }
  std::ranges::reverse(indices.pieces);
  return indices;
}

static std::optional<Indices> indicesOf(const View &view) {
  return indicesOf(view, sizesOf(view.tensor));
}

/// How far a step of each of the map's dimensions moves in a row-major array, and where it starts.
static std::optional<std::pair<Shape, int64_t>> linearize(AffineMap map, ArrayRef<int64_t> shape) {
  Shape strides(map.getNumDims(), 0);
  int64_t start = 0;
  for (auto [index, pitch] : llvm::zip_equal(map.getResults(), computeStrides(shape))) {
    if (auto dimension = dyn_cast<AffineDimExpr>(index))
      strides[dimension.getPosition()] += pitch;
    else if (auto constant = dyn_cast<AffineConstantExpr>(index))
      start += constant.getValue() * pitch;
    else
      return std::nullopt;
  }
  return std::pair(strides, start);
}

bool View::supports(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  if (!(tensor && !tensor.getEncoding()) &&
      !(memref && memref.isStrided() && !memref.getMemorySpace()))
    return false;
  auto shaped = cast<ShapedType>(type);
  double elements = 1;
  for (int64_t size : shaped.getShape()) {
    if (ShapedType::isDynamic(size) ? elements > 1 : size == 0 || isDynamicSize(size))
      return false;
    elements *= static_cast<double>(ShapedType::isDynamic(size) ? kDynamicSize : size);
  }
  return elements <= (shaped.hasStaticShape() ? 0x1p48 : 0x1p61);
}

View View::of(Value tensor, AffineMap map, ArrayRef<int64_t> loopSizes) {
  auto [strides, start] = *linearize(map, sizesOf(tensor));
  View view{tensor, start, {}};
  for (auto [loop, size, stride] : llvm::enumerate(loopSizes, strides))
    view.runs.push_back({static_cast<unsigned>(loop), size, stride});
  return view;
}

/// `View::through`, with the tensor's positions read in `shape`.
static std::optional<View> through(const View &from, ArrayRef<int64_t> shape, Value source,
                                   ArrayRef<int64_t> strides, int64_t start) {
  std::optional<Indices> indices = indicesOf(from, shape);
  if (!indices)
    return std::nullopt;
  View view{source, start + mlir::linearize(indices->start, strides), {}};
  for (auto [run, dimension] : indices->pieces) {
    run.stride *= dimension ? strides[*dimension] : 0;
    View::Run *outer = view.runs.empty() ? nullptr : &view.runs.back();
    if (outer && outer->loop == run.loop && outer->stride == run.size * run.stride)
      *outer = {run.loop, outer->size * run.size, run.stride};
    else
      view.runs.push_back(run);
  }
  return view;
}

std::optional<View> View::through(Value source, ArrayRef<int64_t> strides, int64_t start) const {
  return ah::through(*this, sizesOf(tensor), source, strides, start);
}

std::optional<View> View::throughMap(Value source, AffineMap map) const {
  if (!supports(source.getType()))
    return std::nullopt;
  // A dimension that the map divides is cut in two, so that the quotient is a dimension itself.
  Shape shape = sizesOf(tensor);
  for (unsigned position = 0; position < map.getNumResults(); ++position) {
    auto quotient = dyn_cast<AffineBinaryOpExpr>(map.getResult(position));
    if (!quotient)
      continue;
    auto dimension = dyn_cast<AffineDimExpr>(quotient.getLHS());
    auto divisor = dyn_cast<AffineConstantExpr>(quotient.getRHS());
    if (quotient.getKind() != AffineExprKind::FloorDiv || !dimension || !divisor ||
        divisor.getValue() <= 0 || shape[dimension.getPosition()] % divisor.getValue() != 0)
      return std::nullopt;
    unsigned d = dimension.getPosition();
    shape[d] /= divisor.getValue();
    shape.insert(shape.begin() + d + 1, divisor.getValue());
    SmallVector<AffineExpr> results(map.dropResult(position).shiftDims(1, d + 1).getResults());
    if (llvm::any_of(results, [&](AffineExpr other) { return other.isFunctionOfDim(d); }))
      return std::nullopt;
    results.insert(results.begin() + position, dimension);
    map = AffineMap::get(shape.size(), 0, results, map.getContext());
  }
  auto linear = linearize(map, sizesOf(source));
  return linear ? ah::through(*this, shape, source, linear->first, linear->second) : std::nullopt;
}

std::optional<View> View::indexAlong(unsigned dimension) const {
  Shape strides(sizesOf(tensor).size(), 0);
  strides[dimension] = 1;
  return through(nullptr, strides, 0);
}

std::optional<View> View::sampled(ArrayRef<unsigned> loops, int64_t step, int64_t first) const {
  View view = *this;
  for (unsigned loop : llvm::reverse(loops)) {
    for (Run &run : llvm::reverse(view.runs)) {
      int64_t taken = run.loop == loop ? std::min(step, run.size) : 1;
      if (step % taken != 0 || run.size % taken != 0)
        return std::nullopt;
      view.offset += first % taken * run.stride;
      run = {run.loop, run.size / taken, run.stride * taken};
      first /= taken;
      step /= taken;
    }
  }
  return view;
}

int64_t View::strideOf(unsigned loop) const {
  return llvm::find_if(llvm::reverse(runs), [&](Run run) { return run.loop == loop; })->stride;
}

static bool moves(View::Run run) { return run.size > 1 && run.stride != 0; }

int64_t View::spacing() const {
  int64_t divisor = 0;
  for (Run run : llvm::make_filter_range(runs, moves))
    divisor = std::gcd(divisor, run.stride);
  return divisor;
}

int64_t View::lastPosition() const {
  int64_t last = offset;
  for (Run run : runs)
    last += (run.size - 1) * run.stride;
  return last;
}

int64_t View::repeatsAlong(ArrayRef<unsigned> loops) const {
  int64_t repeats = 1;
  for (unsigned loop : llvm::reverse(loops)) {
    for (Run run : llvm::reverse(runs)) {
      if (run.loop == loop && moves(run))
        return repeats;
      repeats *= run.loop == loop ? run.size : 1;
    }
  }
  return repeats;
}

bool View::variesWith(ArrayRef<unsigned> loops) const {
  return llvm::any_of(runs,
                      [&](Run run) { return moves(run) && llvm::is_contained(loops, run.loop); });
}

AffineMap View::indexingMap(ArrayRef<unsigned> loops) const {
  MLIRContext *context = tensor.getContext();
  Indices indices = *indicesOf(*this);
  SmallVector<AffineExpr> results = getAffineConstantExprs(indices.start, context);
  for (auto [run, dimension] : indices.pieces)
    if (dimension)
      results[*dimension] = getAffineDimExpr(llvm::find(loops, run.loop) - loops.begin(), context);
  return AffineMap::get(loops.size(), 0, results, context);
}

std::optional<View::Walk> View::walkOf(ArrayRef<unsigned> loops) const {
  std::optional<Indices> indices = indicesOf(*this);
  if (!indices)
    return std::nullopt;
  MLIRContext *context = tensor.getContext();
  size_t rank = indices->start.size();
  Walk walk{llvm::to_vector<4>(indices->start), Shape(rank, 1)};
  SmallVector<AffineExpr> results(rank, getAffineConstantExpr(0, context));
  for (unsigned loop : loops) {
    for (auto [run, d] : indices->pieces) {
      if (run.loop != loop || run.size == 1)
        continue;
      if (d) {
        results[*d] = results[*d] + getAffineDimExpr(walk.sizes.size(), context) * run.stride;
        walk.boxSizes[*d] += (run.size - 1) * run.stride;
      }
      walk.sizes.push_back(run.size);
    }
  }
  walk.map = AffineMap::get(walk.sizes.size(), 0, results, context);
  return walk;
}

bool View::operator==(const View &other) const {
  auto counts = [](Run run) { return run.size > 1; };
  return tensor == other.tensor && offset == other.offset &&
         llvm::equal(llvm::make_filter_range(runs, counts),
                     llvm::make_filter_range(other.runs, counts));
}

std::optional<View::Slice> View::sliceOf(ArrayRef<unsigned> loops) const {
  std::optional<Indices> indices = indicesOf(*this);
  if (!indices || llvm::any_of(runs, [&](Run run) {
        return moves(run) && !llvm::is_contained(loops, run.loop);
      }))
    return std::nullopt;

  Shape ones(indices->start.size(), 1);
  Slice slice{llvm::to_vector<4>(indices->start), ones, ones};
  size_t reached = 0;
  for (unsigned loop : loops) {
    for (auto [run, d] : indices->pieces) {
      if (run.loop != loop || run.size == 1)
        continue;
      if (!d || *d < reached || (slice.sizes[*d] > 1 && slice.strides[*d] != run.size * run.stride))
        return std::nullopt;
      reached = *d;
      slice.sizes[*d] *= run.size;
      slice.strides[*d] = run.stride;
    }
  }
  return slice;
}

} // namespace ah
