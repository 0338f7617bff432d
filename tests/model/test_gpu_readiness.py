"""What can be shown about the GPU path without a GPU."""

import os
import subprocess
import sys
from itertools import islice

import pytest

from profinder.learning.em import batch_em

from toys import random_batch, random_model

COMPILE = """
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from profinder.model.chain import triton_scan as scan

for shape in ((8, 16, 16), (3, 64, 5)):
    options = scan.launch_options(*shape)
    for kernel in (scan.forward_kernel, scan.backward_kernel):
        constants = {n: v for n, v in {**options, "NEGLIGIBLE": scan.NEGLIGIBLE}.items() if n in kernel.arg_names}
        types = dict.fromkeys(kernel.arg_names, "*fp32") | {"offsets": "*i64", "blocks": "i32", "frames": "i32"}
        source = ASTSource(kernel, types | dict.fromkeys(constants, "constexpr"), constants)
        built = triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": options["num_warps"]})
        print(".target sm_90" in built.asm["ptx"], len(built.asm["cubin"]) > 0)
"""


def test_the_kernels_compile_for_sm_90(tmp_path):
    pytest.importorskip("triton")
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", COMPILE], env=environment, capture_output=True, text=True)
    assert result.stdout.split() == ["True"] * 8, result.stderr


def test_an_em_iteration_reads_nothing_back_to_the_host():
    """Tensors on the `meta` device have no values, so any attempt to read one raises an error."""
    real = random_batch([5, 2, 7])
    batch, (lengths, widths, order, document) = real.to("meta"), real.packing
    vars(batch)["packing"] = type(real.packing)(
        lengths.to("meta"), widths, order.to("meta"), document.to("meta")
    )
    vars(batch)["arguments_by_type"] = real.arguments_by_type[0].to("meta"), real.arguments_by_type[1]
    final = next(islice(batch_em(random_model().to("meta"), [batch], "autograd"), 1, None))
    assert {table.device.type for table in final.model.tables.tensors().values()} == {"meta"}
