"""What the CPU that Numba compiles for can do."""

from llvmlite import binding
from numba import config

_FLAGS = binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES
_FEATURES = {flag[1:] for flag in _FLAGS.split(",") if flag[:1] == "+" and config.CPU_NAME != "generic"}
_WIDE_NAMES = (None, "skylake-avx512", "x86-64-v4", "znver4", "znver5")

NATIVE = 16 if "avx512f" in _FEATURES and config.CPU_NAME in _WIDE_NAMES else 8 if "avx" in _FEATURES else 4
"""The float32 lanes in one register."""

READS_FLOAT16 = "f16c" in _FEATURES or binding.get_process_triple().startswith(("aarch64", "arm64"))


def _byte_instruction() -> str | None:
    if NATIVE == 16:
        return "vpdpbusd" if "avx512vnni" in _FEATURES else "vpmaddubsw" if "avx512bw" in _FEATURES else None
    if NATIVE == 8:
        return "vpdpbusd" if "avxvnni" in _FEATURES else "vpmaddubsw" if "avx2" in _FEATURES else None
    return "sdot" if "dotprod" in _FEATURES else None


BYTE_INSTRUCTION = _byte_instruction()
"""The best for products of bytes, if there is any."""
