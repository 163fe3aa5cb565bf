"""Running a network in ONNX Runtime, and the network of an ONNX export."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ....arrays import Floats, Ints
from ....errors import MweError

_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_CPU = "CPUExecutionProvider"
_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32, "tensor(bool)": np.bool_}


def gpu_providers() -> list[str]:
    """List the GPUs that this build of ONNX Runtime can use."""
    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def start_session(model: bytes | Path) -> Any:
    """Load a graph onto a GPU if there is one. A worker process uses one thread."""
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()  # "2,1" is nested
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=[*gpu_providers(), _CPU],
        # On a CPU this fused operator takes five times as long as its parts.
        disabled_optimizers=[] if gpu_providers() else ["SkipLayerNormFusion"],
    )


class Export:
    """A model that was exported to ONNX. It gives the states of its last layer."""

    def __init__(self, path: Path) -> None:
        self._session = start_session(path)

    def __call__(self, ids: Ints) -> Floats:
        """Turn word pieces, (snippets, pieces), into a vector for each."""
        positions = np.indices(ids.shape)[1]
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "position_ids": positions}
        feeds = {  # the others, such as token_type_ids, are zeros
            each.name: known.get(each.name, 0 * ids).astype(_TYPES.get(each.type, np.int64))
            for each in self._session.get_inputs()
        }
        for output in self._session.run(None, feeds):
            if output.ndim == 3:
                return output
        raise MweError("The model gives no vector for each token.")
