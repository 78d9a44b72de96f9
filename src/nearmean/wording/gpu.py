"""Why a fit cannot run on the GPU."""

from nearmean.wording import Phrase

UNUSABLE = Phrase(
    '{reason} To do without it: device="cpu", or --device cpu.',
    '{reason}如不使用 GPU：device="cpu" 或 --device cpu。',
)
NO_LIBRARY = Phrase(
    'The GPU needs {name}, which is not installed: pip install "nearmean[gpu]", on Linux or WSL.',
    '使用 GPU 需要 {name}，但尚未安装：请在 Linux 或 WSL 中运行 pip install "nearmean[gpu]"。',
)
NO_CUDA = Phrase(
    "The GPU needs a CUDA build of PyTorch, and the one installed, {version}, is not.",
    "使用 GPU 需要 CUDA 版的 PyTorch，已安装的 {version} 不是 CUDA 版。",
)
NO_CARD = Phrase(
    "PyTorch finds no NVIDIA GPU as {device}. Check the driver with nvidia-smi, and CUDA_VISIBLE_DEVICES.",
    "PyTorch 找不到 NVIDIA GPU（{device}）。请用 nvidia-smi 检查驱动，并检查 CUDA_VISIBLE_DEVICES。",
)
TOO_OLD = Phrase(
    "The {card} is too old: the GPU needs compute capability 8.0 (Ampere) or later.",
    "{card} 型号过旧：GPU 的计算能力须为 8.0（Ampere）或更高。",
)
NO_BUILD = Phrase(
    "Triton could not build its launcher, which needs a C compiler and Python's headers (Python.h). "
    "On Debian or Ubuntu: apt install gcc python3-dev.",
    "Triton 无法编译其启动程序：需要 C 编译器和 Python 头文件（Python.h）。"
    "在 Debian 或 Ubuntu 上可运行 apt install gcc python3-dev。",
)
ELSEWHERE = Phrase("X is on {home}, but the device is {device}.", "X 位于 {home}，而指定的设备是 {device}。")
FULL = Phrase(
    "The GPU has too little free memory for this job. Free some, or use the CPU.",
    "GPU 的可用显存不足以完成此任务。请释放部分显存，或改用 CPU。",
)
UNSUPPORTED = Phrase(
    'The GPU does not take {what}. The CPU does: device="cpu", or --device cpu.',
    'GPU 不支持{what}。请改用 CPU：device="cpu" 或 --device cpu。',
)
SPARSE = Phrase("sparse rows", "稀疏矩阵")
SCAN = Phrase("a scan", " scan 读取的数据")
DASK = Phrase("rows on a Dask cluster", " Dask 集群上的数据")
BLANKS = Phrase("blank cells, which --missing mean would fill", "缺失值（可用 --missing mean 填补）")
TRIM = Phrase("a share to trim", "按比例剔除离群点")
SIZES = Phrase("bounds on the clusters' sizes", "类别规模限制")
ALGORITHM = Phrase("the algorithm {name}", " {name} 算法")
