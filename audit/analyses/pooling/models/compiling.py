"""Turn a model into the two C functions that nutpie calls.

nutpie's own compiler fixes the model's sizes and the data's addresses in its code, which therefore
cannot be kept. These functions find both through the pointer that each call brings.
"""

from collections.abc import Mapping
from typing import Any, Final

import numba
import numpy as np
import pytensor
import pytensor.tensor as pt
from numba import types
from numba.extending import intrinsic
from pytensor.compile import get_mode
from pytensor.graph import graph_replace, rewrite_graph

from audit.analyses.pooling.models import cells, places

_BUILDERS: Final = {"cells": cells.build_model, "places": places.build_model}
_DOUBLES: Final = types.CPointer(types.float64)
# What nutpie takes a function's result to mean.
_DONE, _DIVERGED, _FAILED = 0, 3, -1


def compile_model(name: str, inputs: Mapping[str, np.ndarray]) -> list[Any]:
    """Give the log density with its gradient, and the function from a draw to what is kept."""
    # With fast arithmetic, the last digits depend on whether the code is new or was kept.
    with pytensor.config.change_flags(floatX="float64", numba__fastmath=False, numba__cache=False):
        return _c_functions(_graph(_BUILDERS[name](inputs), inputs))


def _c_functions(graph: Any) -> list[Any]:
    @numba.njit  # type: ignore[untyped-decorator]
    def evaluate(size: int, point: Any, table: Any) -> Any:
        """Read the table that `machine_code.Arguments` lays out."""
        place = numba.carray(table, 6, np.int64)
        numbers = numba.carray(_at(place[0]), place[1], np.float64)
        indices = numba.carray(_at(place[2]), place[3], np.int64)
        lengths = numba.carray(_at(place[4]), place[5], np.int64)
        return graph(numba.carray(point, size).copy(), numbers, indices, lengths)

    def density(size: int, point: Any, gradient: Any, result: Any, table: Any) -> int:
        try:
            result[0], slope, _ = evaluate(size, point, table)
            total = result[0]
            for at in range(size):
                gradient[at] = slope[at]
                total += slope[at]
        except Exception:
            return _FAILED
        return _DONE if np.isfinite(total) else _DIVERGED

    def expand(size: int, wanted: int, point: Any, result: Any, table: Any) -> int:
        try:
            kept = evaluate(size, point, table)[2]
            for at in range(min(wanted, len(kept))):
                result[at] = kept[at]
        except Exception:
            return _FAILED
        return _DONE if len(kept) == wanted else _FAILED

    size, table = types.int64, types.voidptr
    return [
        numba.cfunc(types.int64(size, _DOUBLES, _DOUBLES, _DOUBLES, table))(density),
        numba.cfunc(types.int64(size, size, _DOUBLES, _DOUBLES, table))(expand),
    ]


def _graph(model: Any, inputs: Mapping[str, np.ndarray]) -> Any:
    """Compile the model as a function of its data, which come packed end to end."""
    point = model.rvs_to_values[model["z"]]
    # Rewritten apart, the two would no longer share their steps, and each would be taken twice.
    both = [model.logp(), *model.replace_rvs_by_values([model["kept"]])]
    density, kept = rewrite_graph(both, include=["canonicalize", "stabilize"], clone=False)
    outputs = [density, pt.grad(density, point), kept]

    numbers, indices, lengths = pt.dvector(), pt.lvector(), pt.lvector()
    whole = [name for name, values in inputs.items() if values.dtype == np.int64]
    real = [name for name in inputs if name not in whole]
    parts = [
        *pt.split(numbers, lengths[: len(real)], n_splits=len(real)),
        *pt.split(indices, lengths[len(real) :], n_splits=len(whole)),
    ]
    data = [model[name] for name in (*real, *whole)]
    unpacked = [part.astype(held.dtype) for part, held in zip(parts, data, strict=True)]
    outputs = graph_replace(outputs, list(zip(data, unpacked, strict=True)), strict=False)
    # The inputs' sizes agree by the way that they are built, so no step need check them.
    mode = get_mode("NUMBA").including("local_remove_all_assert")
    return pytensor.function([point, numbers, indices, lengths], outputs, mode=mode).vm.jit_fn


@intrinsic  # type: ignore[untyped-decorator]
def _at(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(types.voidptr))

    return types.voidptr(address), generate
