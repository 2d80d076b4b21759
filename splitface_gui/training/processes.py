"""One training process, or several under `torchrun`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import distributed


@dataclass(frozen=True)
class Processes:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_main(self) -> bool:
        """Only the main process validates, reports and writes."""
        return self.rank == 0

    @property
    def loaders(self) -> int:
        """How many workers make examples for this process. On the CPU they would only take cores from the network."""
        return 0 if self.device.type == "cpu" else min(12, (os.cpu_count() or 1) // self.count)

    def wrap(self, network: torch.nn.Module) -> torch.nn.Module:
        if self.count == 1:
            return network
        # A batch may hold no crop of some segment, whose own layers then get no gradient.
        return torch.nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)

    def broadcast(self, values: torch.Tensor) -> torch.Tensor:
        """Return the main process's values in every process. The others wait for it here."""
        if self.count > 1:
            values = values.to(self.device)
            distributed.broadcast(values, 0)
        return values

    def precision(self) -> torch.dtype | None:
        """The 16-bit type for autocast, or None if the hardware would emulate it, which is slower than 32 bits."""
        if self.device.type == "cuda":
            return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
        if self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
            return torch.bfloat16
        return None


@contextmanager
def processes(device: str) -> Iterator[Processes]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Processes(torch.device(device))
        return
    place = torch.device("cuda", int(os.environ["LOCAL_RANK"])) if device == "cuda" else torch.device(device)
    if device == "cuda":
        torch.cuda.set_device(place)
    # The others wait while the main process aligns a whole data set.
    distributed.init_process_group("nccl" if device == "cuda" else "gloo", timeout=timedelta(hours=6))
    try:
        yield Processes(place, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
