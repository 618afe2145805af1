"""`autoheuristic.torch` on a GPU: the cases of every device, then streams, graphs and threads."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from torch_cases import F32, Cases, ah, assert_near, assert_product, in_nan, torch

# Long enough that work on another stream would overtake it.
DELAY_CYCLES = 200_000_000


class TestOnGpu(Cases):
    device = "cuda"
    backend = "inductor"

    def test_large_odd_slices(self):
        a, b = in_nan(self.random(1001, 1003), 0, 0, 2), in_nan(self.random(1003, 2005), 0, 0, 3)
        assert_product(ah.mm(a, b), a, b.t())

    def test_work_goes_to_the_current_stream(self):
        a, b = self.random(24, 64), self.random(64, 40)
        late = torch.zeros_like(a)
        ah.mm(late, b)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(DELAY_CYCLES)
            result = ah.mm(late.copy_(a), b)
        torch.cuda.synchronize()
        assert_product(result, a, b.t())

    def test_a_graph_may_hold_the_first_call_and_its_temporaries(self):
        a, b, graph = self.random(2047, 2047), self.random(2047, 2047), torch.cuda.CUDAGraph()
        ah.configure()
        with torch.cuda.graph(graph):
            result = ah.mm(a, b)
        assert "_copy" in "".join(ah.decisions())
        for _ in range(2):
            a.normal_()
            graph.replay()
            assert_product(result, a, b.t())

    def test_a_workspace_is_given_back(self):
        a = self.random(2047, 2047)
        before = torch.cuda.memory_allocated()
        ah.mm(a, a)
        assert torch.cuda.memory_allocated() == before

    def test_inductor_graphs_and_triton_kernels(self):
        model, x = ah.swap_linear(self.model(), "int8", immutable=True), self.random(6, 128)
        compiled = torch.compile(model, mode="reduce-overhead", fullgraph=True)
        for _ in range(4):
            assert torch.equal(compiled(x.normal_()), model(x))

    def test_threads_that_have_no_context(self):
        operands = [(self.random(8 * i, 64), self.random(40, 64)) for i in (1, 2, 1, 2)]
        with ThreadPoolExecutor(4) as threads:
            results = list(threads.map(lambda pair: ah.linear(*pair), operands))
        for result, pair in zip(results, operands, strict=True):
            assert_product(result, *pair)

    def test_tf32_follows_pytorch(self, monkeypatch):
        a, b = self.random(256, 256, dtype=F32), self.random(256, 256, dtype=F32)
        exact = ah.mm(a, b)
        monkeypatch.setattr(torch.backends.cuda.matmul, "fp32_precision", "tf32")
        rounded = ah.mm(a, b)
        assert not torch.equal(rounded, exact)
        assert_near(rounded, exact, 2e-3)

    def test_operands_share_a_device(self):
        a = self.random(8, 8)
        with pytest.raises(RuntimeError, match="input is on GPU 0, and the weight on the CPU"):
            ah.mm(a, a.cpu())

    def test_another_gpu_than_the_current_one(self):
        if torch.cuda.device_count() < 2:
            pytest.skip("needs two GPUs")
        # The second needs a workspace.
        for size in 64, 2047:
            a = self.random(size, size).to("cuda:1")
            assert_product(ah.linear(a, a), a, a)
        assert torch.cuda.current_device() == 0
