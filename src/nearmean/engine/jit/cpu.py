"""What the CPU that Numba compiles for can do."""

from llvmlite import binding
from numba import config
from numba.core.codegen import get_host_cpu_features

_FLAGS = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_FEATURES = {flag[1:] for flag in _FLAGS.split(",") if flag[:1] == "+" and config.CPU_NAME != "generic"}
_WIDE_NAMES = (None, "skylake-avx512", "x86-64-v4", "znver4", "znver5")
_IS_ARM = binding.get_process_triple().startswith(("aarch64", "arm64"))
_DOT_PRODUCT = """
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
define i32 @dot(<16 x i8> %a, <16 x i8> %b) {
    %x = sext <16 x i8> %a to <16 x i32>
    %y = sext <16 x i8> %b to <16 x i32>
    %products = mul <16 x i32> %x, %y
    %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %products)
    ret i32 %sum
}"""

NATIVE = 16 if "avx512f" in _FEATURES and config.CPU_NAME in _WIDE_NAMES else 8 if "avx" in _FEATURES else 4
"""The float32 lanes in one register."""

READS_FLOAT16 = "f16c" in _FEATURES or _IS_ARM


def _has_sdot() -> bool:
    """On ARM, LLVM takes this from the CPU's name and lists no feature for it. So see what it would emit."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(config.CPU_NAME or binding.get_host_cpu_name(), _FLAGS)
    return "sdot" in machine.emit_assembly(binding.parse_assembly(_DOT_PRODUCT))


def _byte_instruction() -> str | None:
    if NATIVE == 16:
        return "vpdpbusd" if "avx512vnni" in _FEATURES else "vpmaddubsw" if "avx512bw" in _FEATURES else None
    if NATIVE == 8:
        return "vpdpbusd" if "avxvnni" in _FEATURES else "vpmaddubsw" if "avx2" in _FEATURES else None
    return "sdot" if _IS_ARM and _has_sdot() else None


BYTE_INSTRUCTION = _byte_instruction()
"""The best instruction for dot products of bytes, if there is any."""
