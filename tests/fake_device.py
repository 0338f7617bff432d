"""A second device that is really the CPU, and is as strict as CUDA about where tensors are."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.weak import WeakIdKeyDictionary

CARD, HOST = torch.device("cpu", 7), torch.device("cpu")
_INDEXING = {"__getitem__", "__setitem__", "index_put", "index_put_"}
_UNCHECKED = {"copy_", "__get__", "__set__", "backward", "grad", "_has_compatible_shallow_copy_type", "apply"}


class PretendCard(TorchFunctionMode):
    """Tensors that are made on `CARD`, or moved there, are marked, and so is all that comes of them."""

    _marked = WeakIdKeyDictionary()  # Shared, since cached tensors outlive a test.

    def _where(self, value):
        return CARD if value in self._marked else HOST

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, getattr(function, "__name__", "")
        if getattr(function, "__self__", None) is torch.Tensor.device:
            return args[0].device if args[0].is_meta else self._where(args[0])
        if name in ("device", "_parse_to"):
            return function(*args, **kwargs)
        if name == "__set__" and isinstance(args[1], torch.Tensor) and args[1] in self._marked:
            self._marked[args[0]] = True  # A module moves its parameters' data.
        tensors = [value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.Tensor)]
        named = [value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.device)]
        is_there = any(value in self._marked for value in tensors)
        if name == "cpu" or (
            name in ("to", "new_zeros") and "cpu" in [value for value in args if isinstance(value, str)]
        ):
            named = [HOST]
        elif name == "to" and tensors[1:]:
            named = [self._where(tensors[1])]
        if is_there and not named and name not in _UNCHECKED:
            self._check(name, args, tensors)
        args, kwargs = tree_map(
            lambda value: HOST if isinstance(value, torch.device) and value == CARD else value, (args, kwargs)
        )
        result = function(*args, **kwargs)
        if named and isinstance(result, torch.Tensor) and result in tensors_by_id(tensors):
            result = result if self._where(result) == named[0] else result.clone()
        if named[0] == CARD if named else is_there and name != "copy_":
            for value in result if isinstance(result, tuple | list) else [result]:
                if isinstance(value, torch.Tensor):
                    self._marked[value] = True
        return result

    def _check(self, name, args, tensors):
        if name in ("numpy", "__array__"):
            raise TypeError("Can't convert a tensor on the card to NumPy.")
        strays = [value for value in tensors if value not in self._marked and value.dim()]
        if name in _INDEXING and args[0] in self._marked:  # Indices may be on the host.
            indices = tensors_by_id(tree_leaves(args[1]))
            strays = [value for value in strays if value not in indices and name != "__setitem__"]
        if strays:
            raise RuntimeError(f"{name} was given tensors on two devices.")


def tensors_by_id(values):
    return WeakIdKeyDictionary({value: True for value in values if isinstance(value, torch.Tensor)})
