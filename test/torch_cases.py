"""What `autoheuristic.torch` must do on any device. The CPU and GPU suites each run all of it."""

import copy

import pytest

torch = pytest.importorskip("torch", reason="needs PyTorch")

from torch.fx.experimental.proxy_tensor import make_fx  # noqa: E402
from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402

import autoheuristic.torch as ah  # noqa: E402

F16, BF16, F32 = torch.float16, torch.bfloat16, torch.float32


def assert_product(result, x, weight, bias=None):
    """Within one rounding of the float64 result, plus what a sum in f32 may lose."""
    x, weight = x.detach().double(), weight.detach().double()
    expected = torch.nn.functional.linear(x, weight, None if bias is None else bias.double())
    assert result.shape == expected.shape
    sums = 8 * torch.finfo(F32).eps * (x.abs() @ weight.abs().t() + expected.abs())
    bound = torch.finfo(result.dtype).eps * expected.abs() + sums + 2.0**-24
    assert ((result - expected).abs() <= bound).all()


def assert_near(result, expected, tolerance):
    assert result.shape == expected.shape
    assert (result.double() - expected).norm() <= tolerance * expected.double().norm()


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.ops = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.ops.append(str(op))
        return op(*args, **kwargs or {})


def in_nan(matrix, top, left, right, step=1):
    """The same values, as a slice of a larger matrix that is NaN elsewhere."""
    rows, columns = matrix.shape
    around = matrix.new_full((top + rows, left + columns * step + right), torch.nan)
    return around[top:, left : left + columns * step : step].copy_(matrix)


LAYOUTS = {
    "rows": lambda matrix: matrix,
    "columns": lambda matrix: matrix.t().contiguous().t(),
    "pitch": lambda matrix: in_nan(matrix, 0, 0, 8),
    "odd_pitch": lambda matrix: in_nan(matrix, 0, 0, 3),
    "columns_pitch": lambda matrix: in_nan(matrix.t(), 0, 0, 8).t(),
    "offset": lambda matrix: in_nan(matrix, 1, 3, 3),
    "columns_offset": lambda matrix: in_nan(matrix.t(), 1, 1, 0).t(),
    "steps": lambda matrix: in_nan(matrix, 0, 0, 0, step=2),
    "broadcast": lambda matrix: matrix[:1].expand_as(matrix),
    "overlap": lambda matrix: matrix.as_strided(matrix.shape, (1, 1)),
}


class Cases:
    device: str
    backend: str

    @pytest.fixture(autouse=True)
    def seed(self):
        torch.manual_seed(0)

    def random(self, *shape, dtype=F16, **options):
        return torch.randn(shape, dtype=dtype, device=self.device, **options)

    def compile(self, function):
        return torch.compile(function, backend=self.backend, fullgraph=True)

    def model(self, dtype=F16):
        layers = [torch.nn.Linear(128, 64), torch.nn.ReLU(), torch.nn.Linear(64, 9, bias=False)]
        return torch.nn.Sequential(*layers).to(self.device, dtype)

    @pytest.mark.parametrize("dtype", [F16, BF16, F32], ids=str)
    def test_mm(self, dtype):
        a, b = self.random(33, 71, dtype=dtype), self.random(71, 45, dtype=dtype)
        result = ah.mm(a, b)
        assert (result.dtype, result.device, result.stride()) == (dtype, a.device, (45, 1))
        assert_product(result, a, b.t())

    @pytest.mark.parametrize("layout", LAYOUTS)
    def test_any_strides(self, layout):
        a, b = LAYOUTS[layout](self.random(24, 64)), LAYOUTS[layout](self.random(64, 40))
        assert_product(ah.mm(a, b), a, b.t())
        in_place = layout in ("rows", "columns") or "pitch" in layout
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
            ah.mm(a, b)
        assert all(event.name != "aten::clone" for event in profile.events()) == in_place

    @pytest.mark.parametrize("sizes", [(0, 8, 8), (8, 0, 8), (8, 8, 0), (1, 8, 1), (5, 1, 3)])
    def test_degenerate_sizes(self, sizes):
        m, k, n = sizes
        x, weight, bias = self.random(m, k), self.random(n, k), self.random(n)
        assert_product(ah.linear(x, weight, bias), x, weight, bias)

    @pytest.mark.parametrize("leading", [(), (6,), (2, 3)])
    def test_linear(self, leading):
        x, weight, bias = self.random(*leading, 64), self.random(40, 64), self.random(81)[1::2]
        assert_product(ah.linear(x, weight, bias), x, weight, bias)

    @pytest.mark.parametrize("way", ["eager", "compiled", "copied", "training"])
    def test_linear_gelu(self, way):
        x, weight, bias = self.random(2, 3, 64) / 8, self.random(40, 64), self.random(40)
        x = LAYOUTS["offset"](x[0]) if way == "copied" else x.requires_grad_(way == "training")
        sums = torch.nn.functional.linear(x.double(), weight.double(), bias.double())
        expected = torch.nn.functional.gelu(sums, approximate="tanh")
        op = self.compile(ah.linear_gelu) if way == "compiled" else ah.linear_gelu
        result = op(x, weight, bias)
        assert_near(result, expected, 1e-3)
        if way == "training":
            assert_near(*(torch.autograd.grad(y.sum(), x)[0] for y in (result, expected)), 2e-3)

    @pytest.mark.parametrize("biased", [False, True])
    def test_int8(self, biased):
        x, bias = self.random(2, 4, 256), self.random(40) if biased else None
        integers, scales = ah.quantize(self.random(40, 256))
        weight = ah.dequantize(integers, scales.double())
        assert_product(ah.mixed_mm(x, integers, scales, bias), x, weight, bias)

    @pytest.mark.parametrize(
        ("group", "layout"), [(32, "rows"), (128, "rows"), (128, "columns"), (256, "rows")]
    )
    def test_int4(self, group, layout):
        x, bias = self.random(8, 256), self.random(48)
        integers, scales = map(LAYOUTS[layout], ah.quantize(self.random(48, 256), "int4", group))
        expected = x.double() @ ah.dequantize(integers, scales.double()).t() + bias
        assert_near(ah.mixed_mm(x, integers, scales, bias), expected, 1e-3)

    def test_int8_slices(self):
        integers, scales = ah.quantize(self.random(40, 256))
        x, integers = in_nan(self.random(5, 200), 0, 0, 8), integers[:, :200]
        assert_product(
            ah.mixed_mm(x, integers, scales), x, ah.dequantize(integers, scales.double())
        )

    @pytest.mark.parametrize(("to", "steps"), [("int8", 127.5), ("int4", 7.5)])
    def test_quantizing_moves_a_weight_by_half_a_step(self, to, steps):
        weight = self.random(5, 128, dtype=F32)
        weight[0] = 0
        error = ah.dequantize(*ah.quantize(weight, to)) - weight
        assert (error.abs().amax(1) <= weight.abs().amax(1) / steps * 0.5001).all()

    @pytest.mark.parametrize("to", ["int8", "int4"])
    def test_a_weight_may_have_no_rows(self, to):
        assert ah.dequantize(*ah.quantize(self.random(0, 128), to)).shape == (0, 128)

    def test_int4_bytes_hold_their_first_weight_low(self):
        byte = torch.tensor([[0x3F]], dtype=torch.uint8)
        assert ah.dequantize(byte, torch.ones(1)).tolist() == [[7, -5]]

    @pytest.mark.parametrize("layout", ["rows", "columns"])
    def test_mm_gradients_need_no_copies(self, layout):
        a, b = (
            LAYOUTS[layout](self.random(*shape)).requires_grad_() for shape in [(24, 64), (64, 40)]
        )
        gradient, result = self.random(24, 40), ah.mm(a, b)
        with Recorder() as recorder:
            da, db = torch.autograd.grad(result, (a, b), gradient)
        assert set(recorder.ops) <= {"autoheuristic.mm.default", "aten.t.default"}
        assert (da.stride(), db.stride()) == (a.stride(), b.stride())
        assert_product(da, gradient, b)
        assert_product(db, a.t(), gradient.t())

    @pytest.mark.parametrize("compiled", [False, True], ids=["eager", "compiled"])
    def test_linear_gradients(self, compiled):
        inputs = [
            self.random(*shape, requires_grad=True) for shape in [(2, 3, 64), (41, 64), (41,)]
        ]
        gradient = self.random(2, 3, 41)
        linear = self.compile(ah.linear) if compiled else ah.linear
        gradients = torch.autograd.grad(linear(*inputs), inputs, gradient)
        wide = [operand.double() for operand in inputs]
        expected = torch.autograd.grad(torch.nn.functional.linear(*wide), wide, gradient.double())
        for pair in zip(gradients, expected, strict=True):
            assert_near(*pair, 1e-3)

    def test_second_derivatives(self):
        a, b = (self.random(*shape, dtype=F32, requires_grad=True) for shape in [(6, 8), (5, 8)])

        def second(linear):
            (first,) = torch.autograd.grad(linear(a, b).square().sum(), a, create_graph=True)
            return torch.autograd.grad(first.square().sum(), b)[0]

        assert_near(second(ah.linear), second(torch.nn.functional.linear), 1e-5)

    def test_forward_mode_is_refused(self):
        a = self.random(8, 8)
        with pytest.raises(RuntimeError, match="no forward-mode derivatives"):
            torch.func.jvp(ah.mm, (a, a), (a, a))

    def test_ops_keep_the_rules_of_custom_ops(self):
        x, weight = (self.random(8, 64, requires_grad=True) for _ in "xw")
        ops, rules = torch.ops.autoheuristic, ["test_schema", "test_faketensor"]
        for op, operands in [
            (ops.mm, (x, weight.t())),
            (ops.linear, (x, weight, None)),
            (ops.mixed_mm, (x.detach(), *ah.quantize(weight), None, False)),
        ]:
            torch.library.opcheck(op, operands, test_utils=rules)

    def test_tracers_see_the_op(self):
        a, b = self.random(24, 64), self.random(64, 40)
        for traced in make_fx(ah.mm)(a, b), torch.jit.trace(ah.mm, (a, b), check_trace=False):
            assert_product(traced(-a, b), -a, b.t())

    def test_autocast(self):
        x, weight = self.random(6, 64, dtype=F32), self.random(40, 64, dtype=F32)
        with torch.autocast(self.device, F16):
            result = ah.linear(x, weight)
        assert result.dtype == F16
        assert_product(result, x.half(), weight.half())
        with torch.autocast(self.device, F16):
            ah.linear(x, weight.requires_grad_()).sum().backward()
        assert_near(weight.grad, x.sum(0).expand(40, 64), 2e-3)

    def test_swapped_layers_keep_their_parameters_and_hooks(self):
        model, x, calls = self.model(), self.random(6, 128), []
        expected, parameters = model(x), list(model.parameters())
        model[0].register_forward_hook(lambda *_: calls.append(1))
        ah.swap_linear(model)
        with Recorder() as recorder:
            result = model(x)
        assert recorder.ops.count("autoheuristic.linear.default") == 2
        assert_near(result, expected, 2e-3)
        assert calls == [1] and list(map(id, model.parameters())) == list(map(id, parameters))

    @pytest.mark.parametrize(("to", "tolerance"), [("int8", 0.02), ("int4", 0.2)])
    def test_a_quantized_model_compiles_and_reloads(self, to, tolerance):
        model, x = self.model(), self.random(6, 128)
        expected = model(x)
        ah.swap_linear(model, to, group_size=64)
        result = model(x)
        assert_near(result, expected, tolerance)
        assert not list(model.parameters())
        assert torch.equal(self.compile(model)(x), result)
        other = ah.swap_linear(self.model(), to, group_size=64)
        other.load_state_dict(model.state_dict())
        assert torch.equal(copy.deepcopy(other)(x), result)

    def test_a_refused_swap_changes_nothing(self):
        model = self.model()
        with pytest.raises(ValueError, match=r"layer '2': the group size, 128, .* the 64 input"):
            ah.swap_linear(model, "int4")
        assert type(model[0]) is torch.nn.Linear
        ah.swap_linear(model, "int4", where=lambda name: name != "2")
        assert [type(model[0]), type(model[2])] == [ah.QuantizedLinear, torch.nn.Linear]

    def test_a_model_that_reads_its_weights_survives_quantizing(self):
        layer = torch.nn.TransformerEncoderLayer(64, 2, 64, batch_first=True, device=self.device)
        x = self.random(2, 3, 64, dtype=F32)
        with torch.no_grad():
            expected = layer.eval()(x)
            assert_near(ah.swap_linear(layer, "int8")(x), expected, 0.02)

    def test_errors(self):
        x, weight = self.random(4, 64), self.random(8, 64)
        integers, scales = ah.quantize(weight)
        for message, op, *operands in [
            ("cannot multiply 4x64 by 8x64", ah.mm, x, weight),
            ("right operand must have 2 dimensions", ah.mm, x, weight[0]),
            ("left operand must have 2 dimensions", ah.mm, x[None], weight.t()),
            ("bias must have 1 dimensions", ah.linear, x, weight, scales[:, None]),
            ("input must have a dimension", ah.linear, x[0, 0], weight),
            ("input is f16, and the weight f32", ah.linear, x, weight.float()),
            ("cannot multiply torch.float64", ah.linear, x.double(), weight.double()),
            ("input must be f16, bf16 or f32, and not i8", ah.linear, integers, integers),
            ("on the device meta", ah.linear, x, weight.to("meta")),
            ("weight has 8 channels, and the bias 7", ah.linear, x, weight, scales[1:]),
            ("integer weights, and only they, have scales", ah.linear, x, integers),
            ("integer weights, and only they, have scales", ah.mixed_mm, x, weight, scales),
            (
                "integer weights, and only they, have scales",
                ah.mm,
                x,
                integers[:4].byte().view(32, 8),
            ),
            ("input is f16, and the scales f32", ah.mixed_mm, x, integers, scales.float()),
            ("cannot split 64 .* 4 groups", ah.mixed_mm, x, integers, self.random(8, 4)),
        ]:
            with pytest.raises(RuntimeError, match=message):
                op(*operands)

    def test_decisions_follow_the_configured_models(self, tmp_path):
        a = self.random(24, 64)
        ah.configure(heuristics=tmp_path)
        (tmp_path / "mm.json").write_text("{")
        try:
            with pytest.raises(RuntimeError, match=r"mm\.json"):
                ah.linear(a, a)
        finally:
            ah.configure()
        ah.linear(a, a)
        with pytest.raises(RuntimeError, match=r"mm\.json"):
            ah.configure(heuristics=tmp_path)
        assert ah.decisions()
        ah.linear(-a, a)
        assert [line.split(",")[:3] for line in ah.decisions()] == [["m=24", "k=64", "n=24"]]
