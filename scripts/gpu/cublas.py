"""cublas.py DEVICE ORDER: the GFLOP/s of PyTorch's float32 product on resident data, without TF32.

It is timed as gpu-bandwidth times ours: on the host, around the launch and the wait.
"""

import statistics
import sys
import time

import torch

ROUNDS = 7


def main() -> None:
    device, order = sys.argv[1], int(sys.argv[2])
    torch.set_float32_matmul_precision("highest")
    x, y = torch.rand(2, order, order, device=device) + 0.5
    times = []
    for _ in range(ROUNDS + 1):
        start = time.perf_counter()
        (x @ y)[0, 0].item()
        times.append(time.perf_counter() - start)
    print(2e-9 * order**3 / statistics.median(times[1:]))


if __name__ == "__main__":
    main()
