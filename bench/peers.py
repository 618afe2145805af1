"""What a PyTorch user would run instead, and how it is timed.

A figure is microseconds per call: the median replay of a CUDA graph that cycles through enough
sets of random operands to overflow the L2 cache.
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch._inductor.compile_fx  # Slow, and here it overlaps our own arms.

from sweep import Problem

COLD_BYTES = 256 << 20
REPLAYS = 9
# As in ah-runner: after a rest, a figure does not depend on what ran before.
REST_IN_REPLAYS = 50
LONGEST_REST_SECONDS = 0.25
TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "i8": torch.int8}
# The options of torch.compile's mode "max-autotune-no-cudagraphs".
MAX_AUTOTUNE = {"max_autotune": True, "coordinate_descent_tuning": True}

Operands = tuple[torch.Tensor, ...]


@dataclass(frozen=True)
class Peer:
    call: Callable[..., torch.Tensor]
    # Work on the operands that is not timed.
    prepare: Callable[..., Operands] = lambda *operands: operands
    # Inductor's options, if it compiles the call.
    inductor: dict[str, bool] | None = None


def aligned(matrix: torch.Tensor) -> torch.Tensor:
    """Both sizes padded with zeros to a multiple of 8, in the same layout."""
    if matrix.stride(1) != 1:
        return aligned(matrix.t()).t()
    return torch.nn.functional.pad(matrix, (0, -matrix.shape[1] % 8, 0, -matrix.shape[0] % 8))


def cast_product(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    # Transposed inside the call, as in a linear layer.
    return torch.mm(a, b.t().to(a.dtype))


def linear_gelu(a: torch.Tensor, b: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.gelu(torch.addmm(bias, a, b), approximate="tanh")


PEERS = {
    "cublas": Peer(torch.mm),
    "cublas_f16_weights": Peer(torch.mm, lambda a, b: (a, b.to(a.dtype))),
    "cublas_prealigned": Peer(torch.mm, lambda a, b: (aligned(a), aligned(b))),
    "cast_cublas": Peer(cast_product, lambda a, b: (a, b.t())),
    "cublaslt_gelu": Peer(lambda a, b, bias: torch._addmm_activation(bias, a, b, use_gelu=True)),
    "inductor_cast": Peer(cast_product, lambda a, b: (a, b.t()), MAX_AUTOTUNE),
    "inductor_gelu": Peer(linear_gelu, inductor=MAX_AUTOTUNE),
    "inductor_pad": Peer(lambda a, b: torch.mm(a, b), inductor={"force_shape_pad": True}),
}


def random_matrix(rows: int, columns: int, element: str, layout: str) -> torch.Tensor:
    if layout == "t":
        return random_matrix(columns, rows, element, "n").t()
    if element == "i8":
        return torch.randint(-128, 128, (rows, columns), dtype=torch.int8, device="cuda")
    return torch.randn(rows, columns, dtype=TYPES[element], device="cuda")


def random_operands(problem: Problem) -> Operands:
    a = random_matrix(problem.m, problem.k, problem.lhs, problem.layout[0])
    b = random_matrix(problem.k, problem.n, problem.rhs, problem.layout[1])
    if problem.epilogue == "bias_gelu":
        return a, b, random_matrix(1, problem.n, problem.result, "n")[0]
    return a, b


def checked_call(peer: Peer, problem: Problem) -> Callable[..., torch.Tensor]:
    """The peer's call, compiled, and seen to compute this problem."""
    torch.backends.cuda.matmul.allow_tf32 = problem.tf32
    call = peer.call
    if peer.inductor is not None:
        torch.compiler.reset()
        call = torch.compile(call, options=peer.inductor, dynamic=False)

    operands = random_operands(problem)
    result = call(*peer.prepare(*operands))[: problem.m, : problem.n]
    reference = linear_gelu if problem.epilogue == "bias_gelu" else torch.mm
    expected = reference(*(operand.float() for operand in operands))
    error = float((result - expected).norm() / expected.norm())
    if not error < 0.02:
        raise ArithmeticError(f"the result is off by {error:.1%}")
    return call


def replay_microseconds(call: Callable[..., torch.Tensor], sets: list[Operands]) -> float:
    for operands in sets[:2]:
        call(*operands)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for operands in sets:
            call(*operands)

    def timed_replay() -> tuple[torch.cuda.Event, torch.cuda.Event]:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        graph.replay()
        start.record()
        graph.replay()
        end.record()
        return start, end

    def median_milliseconds(replays: int) -> float:
        events = [timed_replay() for _ in range(replays)]
        torch.cuda.synchronize()
        return float(statistics.median(start.elapsed_time(end) for start, end in events))

    time.sleep(min(REST_IN_REPLAYS * median_milliseconds(1) / 1e3, LONGEST_REST_SECONDS))
    return median_milliseconds(REPLAYS) * 1e3 / len(sets)


def microseconds(name: str, problem: Problem) -> float:
    peer = PEERS[name]
    call = checked_call(peer, problem)
    first = random_operands(problem)
    set_bytes = sum(operand.nbytes for operand in first)
    set_bytes += problem.m * problem.n * TYPES[problem.result].itemsize
    count = max(2, min(64, -(-COLD_BYTES // set_bytes)))
    sets = [peer.prepare(*random_operands(problem)) for _ in range(count)]
    return replay_microseconds(call, sets)
