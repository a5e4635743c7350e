"""The machine's arithmetic limit: the fastest matrix product that any library here reaches."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from peers.timing import CORES, answer, seconds
from threadpoolctl import threadpool_limits

SHAPES = [(512, 768, 768), (1024, 1024, 1024), (1024, 768, 3072)]
FLOPS_IN_A_TRIAL = 1e10
TRIALS = 3


def products(precision: str, rows: int, inner: int, columns: int) -> list:
    x, weights = torch.randn(rows, inner), torch.randn(columns, inner)
    plain = x.to(getattr(torch, precision)), weights.to(getattr(torch, precision))
    # oneDNN's own layout, as an inference engine keeps its weights.
    packed = torch.ops.mkldnn._reorder_linear_weight(plain[1], rows)
    calls = [lambda: torch.ops.mkldnn._linear_pointwise(plain[0], packed, None, "none", [], "")]
    if precision == "float32":
        calls.append(lambda: np.matmul(x.numpy(), weights.numpy().T))
    return calls


def peak(precisions: list[str]) -> dict[str, float]:
    """Operations a second, with every core busy on products of its own."""
    threadpool_limits(1)
    pool = ThreadPoolExecutor(CORES, initializer=torch.set_num_threads, initargs=(1,))

    def best(product, flops: int) -> float:
        count = CORES * max(round(FLOPS_IN_A_TRIAL / flops), 1)

        def trial():
            list(pool.map(lambda _: product().shape, range(count)))

        return count * flops / min(seconds(trial) for _ in range(TRIALS))

    return {
        precision: max(
            best(product, 2 * int(np.prod(shape)))
            for shape in SHAPES
            for product in products(precision, *shape)
        )
        for precision in precisions
    }


if __name__ == "__main__":
    answer(peak)
