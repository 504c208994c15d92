"""numpy with a narrow default integer, as numpy 1 has on Windows, and that notices overflow."""

import sys
from types import ModuleType

import numpy as np

_DEFAULTING = (
    *("arange", "array", "asarray", "full", "zeros", "ones", "empty", "fromiter", "where"),
    *("cumsum", "sum", "repeat", "tile", "append", "concatenate", "take", "select", "indices"),
)


class _Narrow(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        def plain(values):
            return tuple(v.view(np.ndarray) if isinstance(v, _Narrow) else v for v in values)

        inputs, options = (
            plain(inputs),
            {k: plain(v) if k == "out" else v for k, v in options.items()},
        )
        exact = (
            np.multiply(*inputs, dtype=complex)
            if (ufunc, method) == (np.multiply, "__call__")
            else None
        )
        result = getattr(ufunc, method)(*inputs, **options)
        if exact is not None and result.dtype == np.int16:
            assert (result == exact).all(), "a product overflows the default integer"
        return _watched(result)


class _Numpy:
    def __getattr__(self, name):
        found = getattr(np, name)
        if isinstance(found, (type, np.ufunc, ModuleType)) or not callable(found):
            return found

        def narrowed(*arguments, **options):
            result, given = found(*arguments, **options), (*arguments, *options.values())
            is_default = name in _DEFAULTING and not any(each is np.int64 for each in given)
            if is_default and isinstance(result, np.ndarray) and result.dtype == np.int64:
                fits = (result.astype(np.int16) == result).all()
                if name == "arange" or not _has_wide(given):
                    result = result.astype(np.int16 if fits else np.int32)
            return _watched(result)

        return narrowed


def narrow(monkeypatch):
    """Give the package's modules a numpy whose default integer has 16 bits, where values fit."""
    for name, module in list(sys.modules.items()):
        is_ours = name.startswith("urban_fabric.") and ".clustering." not in name
        if is_ours and vars(module).get("np") is np:
            monkeypatch.setattr(module, "np", _Numpy())


def _watched(result):
    is_narrow = type(result) is np.ndarray and result.dtype == np.int16
    return result.view(_Narrow) if is_narrow else result


def _has_wide(value):
    if isinstance(value, (list, tuple)):
        return any(map(_has_wide, value))
    return getattr(value, "dtype", None) == np.int64
