"""Counts the instructions in a kernel's loop as NVIDIA's CUDA compiler builds it for an H100.

Needs no GPU: `pip install nvidia-cuda-nvrtc nvidia-cuda-nvdisasm`.
The loop over halo segments is left out, since only tiles at a seam enter it.
Usage: nvidia.py NAME-DEPTH.wgsl NAME-team.wgsl ...   (from `cargo run --example kernel`)
"""

import ctypes
import re
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

TOOLS = Path(sysconfig.get_path("purelib")) / "nvidia"
LOOP = r"^(\.L\w+):(?=(.*BRA `\(\1\)))"
# How the generated lines of WGSL differ from CUDA.
SPELLINGS = [
    (r"let ", "Row "),
    (r"row\.([xy])([zw])\b", r"vec2(row.\1, row.\2)"),
    (r"vec4(\(\w+, \w+\))\.xzyw", r"interleaved\1"),
    (r"(?:Rows|Spread)\((.*)\)", r"{\1}"),
]


def as_cuda(wgsl: str, depth: str) -> str:
    """Puts the shader's generated gates in the CUDA twin of its loop."""
    text = (Path(__file__).parent / "step.cu").read_text()
    for function in ["spread_of", "next"]:
        gates = wgsl.split(f"fn {function}(")[1].split("\n}")[0].split("{", 1)[1]
        for pattern, replacement in SPELLINGS:
            gates = re.sub(pattern, replacement, gates)
        text = text.replace(f"//#{function}", gates)
    return text if depth == "team" else f"#define DEPTH {depth}\n{text}"


def compile_cuda(source: str) -> bytes:
    ctypes.CDLL(str(next(TOOLS.glob("*/lib/libnvrtc-builtins.so*"))))
    nvrtc = ctypes.CDLL(str(next(TOOLS.glob("*/lib/libnvrtc.so*"))))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), None, 0, None, None)
    failed = nvrtc.nvrtcCompileProgram(program, 1, (ctypes.c_char_p * 1)(b"-arch=sm_90"))
    kind = "ProgramLog" if failed else "CUBIN"
    nvrtc[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
    output = ctypes.create_string_buffer(size.value)
    nvrtc[f"nvrtcGet{kind}"](program, output)
    if failed:
        sys.exit(output.value.decode())
    return output.raw


def measure(source: str) -> tuple[Counter[str], int]:
    """The instructions in the loop, and the registers used."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(compile_cuda(source))
        file.flush()
        command = [str(next(TOOLS.glob("*/bin/nvdisasm"))), "-c", file.name]
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    loops = [found[1] for found in re.findall(LOOP, listing, re.S | re.M)]
    loop = max(loops, key=lambda text: text.count("LOP3"))
    for inner in loops:
        loop = loop if inner == loop else loop.replace(inner, "")
    instructions = Counter(re.findall(r"\*/\s+(?:@!?U?P\d )?([A-Z0-9]+)", loop))
    instructions["spills"] = len(re.findall(r"\b(?:STL|LDL)\b", listing))
    return instructions, 1 + max(int(number) for number in re.findall(r"\bR(\d+)", listing))


def main() -> None:
    counts = []
    for path in map(Path, sys.argv[1:]):
        depth = path.stem.split("-")[1]
        instructions, registers = measure(as_cuda(path.read_text(), depth))
        words, spills = 16 * (1 if depth == "team" else int(depth)), instructions.pop("spills")
        print(
            f"{path.stem}: {instructions['LOP3'] / words:.2f} LOP3 and "
            f"{instructions.total() / words:.2f} instructions a word, "
            f"{registers} registers, {spills} spills"
        )
        counts.append(instructions["LOP3"] / words)
    print(f"LOP3 a word: median {statistics.median(counts):.1f}, most {max(counts):.1f}")


if __name__ == "__main__":
    main()
