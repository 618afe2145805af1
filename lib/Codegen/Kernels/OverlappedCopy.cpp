#include "OverlappedCopy.h"

#include "ChunkCopy.h"
#include "Instructions.h"

namespace ah {

static constexpr int kPieceLines = 8;
static constexpr int kLeavingBarrier = 6;
// Indices of counters. The groups' follow.
static constexpr int kTicketCounter = 0;
static constexpr int kLeavingCounter = 1;

static int squareSide(ElementType type) { return kSpanBytes / bytesOf(type); }

/// Finds the wave of each ticket that a warp draws, and copies that piece.
class OverlappedCopy::Walk {
public:
  Walk(const OverlappedCopy &copy, KernelBuilder &b)
      : copy(copy), b(b), side(squareSide(copy.jobs[0].from.type)), state(b, b.getI32Type(), 5) {
    state.fill(b.i32(0));
  }

  Val tickets() const { return ticketsOf(b[copy.jobs[0].squares] + b[copy.jobs[1].squares]); }

  /// Gives the piece's group.
  Val copyPiece(Val ticket, llvm::function_ref<void()> whileLoading) const {
    auto [waves, before, after] = advanceTo(ticket);
    Val newOfLhs = after[0] - before[0];
    Val pieces = (newOfLhs + after[1] - before[1]) * piecesPerSquare();
    Val inWave = ticket - ticketsOf(before[0] + before[1]);
    Val span = inWave / pieces;
    Val square = inWave % pieces / piecesPerSquare();
    Val isLhs = square < newOfLhs;
    auto ofJob = [&](auto read) { return select(isLhs, read(copy.jobs[0]), read(copy.jobs[1])); };

    Val across = square + select(isLhs, before[0], before[1] - newOfLhs);
    Val firstLine = ofJob([&](const Job &job) { return job.from.kMajor ? across : span; }) * side +
                    inWave % piecesPerSquare() * kPieceLines;
    Val byte = ofJob([&](const Job &job) { return job.from.kMajor ? span : across; }).wide() *
                   kSpanBytes +
               b.lane() * kChunkBytes;
    Val lines = ofJob([&](const Job &job) { return b[job.from.outer]; }) - firstLine;
    Val lineBytes =
        ofJob([&](const Job &job) { return b[job.from.inner].wide() * job.from.elementBytes(); });
    auto startOf = [&](GlobalMatrix Job::*matrix) {
      Val pitch = ofJob([&](const Job &job) { return b[(job.*matrix).pitchBytes]; });
      Val base = ofJob([&](const Job &job) { return b[(job.*matrix).base]; });
      return std::pair(base + firstLine * pitch + min(byte, (lineBytes - 1) & -kChunkBytes), pitch);
    };
    auto from = startOf(&Job::from);
    auto to = startOf(&Job::to);
    auto locate = [&](Val line) {
      return ChunkCopy::Chunk{from.first + min(line, lines - 1) * from.second,
                              to.first + line * to.second, (line < lines) & (byte < lineBytes)};
    };
    ElementType type = copy.jobs[0].from.type;
    ChunkCopy{type, type, /*alignedSource=*/false}(
        kPieceLines, locate, ofJob([&](const Job &job) { return b[job.end]; }), whileLoading);
    syncWarp(b);
    return (waves - 1) * b[copy.spans] + span;
  }

private:
  /// The squares of each operand that the waves before the last of `waves` need, and with it.
  struct Front {
    Val waves;
    std::array<Val, 2> before;
    std::array<Val, 2> after;
  };

  int piecesPerSquare() const { return side / kPieceLines; }
  Val ticketsOf(Val squares) const { return squares * b[copy.spans] * piecesPerSquare(); }

  Front front() const {
    Vals values = state.get();
    return {values[0], {values[1], values[2]}, {values[3], values[4]}};
  }

  Front advanceTo(Val ticket) const {
    b.repeatUntil([&] {
      Front old = front();
      Val arrived = ticket < ticketsOf(old.after[0] + old.after[1]);
      b.when(arrived ^ 1, [&] {
        auto [ofLhs, ofRhs] = copy.squaresBefore(old.waves + 1);
        state.set({old.waves + 1, old.after[0], old.after[1], ofLhs, ofRhs});
      });
      return arrived;
    });
    return front();
  }

  const OverlappedCopy &copy;
  KernelBuilder &b;
  int side;
  Variables state;
};

OverlappedCopy::Job::Job(const OperandPlan &operand, int given, int copy, Signature &signature)
    : from(operand.source.value_or(operand.layout), given, signature),
      to(operand.layout, copy, signature),
      end(signature.pass(Address{given, operand.source.value_or(operand.layout).spanBytes()})),
      squares(signature.pass32(
          operand.source ? ceilDiv(from.kMajor ? operand.layout.outer : operand.layout.inner,
                                   squareSide(from.type))
                         : 0)) {}

OverlappedCopy::OverlappedCopy(const ProductInputs &in, const TileOrder &order)
    : order(order), cluster(in.signature.fix(in.plan.launch.cluster)),
      threads(in.signature.fix(in.plan.launch.threads)),
      jobs{Job(in.plan.lhs, 0, in.lhsBuffer, in.signature),
           Job(in.plan.rhs, 1, in.rhsBuffer, in.signature)},
      counters(in.signature.pass(Counters{})), spans(in.signature.pass32(in.plan.spans())),
      groups(in.signature.pass32(in.plan.waves() * in.plan.spans())) {}

std::array<Val, 2> OverlappedCopy::squaresBefore(Val wave) const {
  KernelBuilder &b = wave.owner();
  int side = squareSide(jobs[0].from.type);
  Position corner = order.farCorner(min(wave * (b.blocks() / cluster), order.count(b)) - 1);
  auto squares = [&](Val extent, const Job &job) {
    return select(wave > 0, min((extent + (side - 1)) / side, b[job.squares]), 0);
  };
  return {squares(corner.m, jobs[0]), squares(corner.n, jobs[1])};
}

// Counters that are busy together lie in different cache lines.
Val OverlappedCopy::counter(Val index) const {
  constexpr int kSpread = 32;
  return index.owner()[counters] +
         (index % kSpread * (Counters::kCount / kSpread) + index / kSpread) * sizeof(int32_t);
}

Val OverlappedCopy::drawTicket(KernelBuilder &b) const {
  return addByFirstLane(counter(b.i32(kTicketCounter)), Ordering::Relaxed);
}

void OverlappedCopy::signal(Val group) const {
  addByFirstLane(counter(group + kOwnCounters), Ordering::Release);
}

void OverlappedCopy::copyOnePiece(KernelBuilder &b) const {
  Walk walk(*this, b);
  Val ticket = fromFirstLane(drawTicket(b));
  b.when(ticket < walk.tickets(), [&] { signal(walk.copyPiece(ticket, [] {})); });
}

// The next ticket, and the fence behind the last piece, are waited for together with the loads.
void OverlappedCopy::copyRest(KernelBuilder &b) const {
  Walk walk(*this, b);
  Variables next(b, b.getI32Type(), 1);
  Variables unsignalled(b, b.getI32Type(), 1);
  auto signalLast = [&] {
    Val group = unsignalled.get().front();
    b.when(group >= 0, [&] { signal(group); });
  };
  next.set(drawTicket(b));
  unsignalled.set(b.i32(-1));
  b.repeatUntil([&] {
    Val ticket = fromFirstLane(next.get().front());
    b.when(ticket < walk.tickets(), [&] {
      next.set(drawTicket(b));
      unsignalled.set(walk.copyPiece(ticket, signalLast));
    });
    return ticket >= walk.tickets();
  });
  signalLast();
}

void OverlappedCopy::leave(KernelBuilder &b) const {
  arriveThreads(b.i32(kLeavingBarrier), threads);
}

void OverlappedCopy::resetCounters(KernelBuilder &b) const {
  syncWarp(b);
  syncThreads(b.i32(kLeavingBarrier), threads);
  Val earlier = fromFirstLane(addByFirstLane(counter(b.i32(kLeavingCounter)), Ordering::Both));
  b.when(equal(earlier, b.blocks() - 1), [&] {
    b.loop(b.lane(), b[groups] + kOwnCounters, kWarpThreads,
           [&](Val index) { b.store(counter(index), b.i32(0)); });
  });
}

Val OverlappedCopy::piecesPerGroup(Val wave) const {
  std::array<Val, 2> before = squaresBefore(wave);
  std::array<Val, 2> after = squaresBefore(wave + 1);
  return (after[0] - before[0] + after[1] - before[1]) *
         (squareSide(jobs[0].from.type) / kPieceLines);
}

void OverlappedCopy::await(Val wave, Val pieces, Val step) const {
  KernelBuilder &b = wave.owner();
  constexpr int kStepsPerSpan = kSpanBytes / kLineBytes;
  b.when((pieces > 0) & equal(step % kStepsPerSpan, 0), [&] {
    Val done = counter(wave * b[spans] + step / kStepsPerSpan + kOwnCounters);
    b.repeatUntil([&] { return loadAcquiring(done) >= pieces; });
    fenceAsyncProxyOnGlobal(b);
  });
}

} // namespace ah
