"""Counts the instructions in a kernel's loop as Mesa's RADV builds it for an RDNA2 card.

Needs no GPU, only mesa-vulkan-drivers: RADV will compile for a null device.
The loop over scraps is left out, since only tiles at a seam enter it.
Usage: amd.py GATES-DEPTH.spv GATES-team.spv ...   (from `cargo run --example kernel`)
"""

import ctypes
import os
import re
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

# The descriptor types of a step's bindings: uniform, five of storage, texture, storage texture.
BINDINGS = [6, 7, 7, 7, 7, 7, 2, 3]
COMPUTE_STAGE = 0x20
LOOP = r"^(BB\d+):(?=(.*branch\w* \1\b))"


def build_pipeline(spirv: bytes) -> None:
    """Makes a compute pipeline, which RADV prints as it compiles it."""
    vulkan = ctypes.CDLL("libvulkan.so.1")
    kept: list[ctypes.Array[ctypes.c_char]] = []

    def address(data: bytes) -> int:
        kept.append(ctypes.create_string_buffer(data + bytes(64)))
        return ctypes.addressof(kept[-1])

    def info(kind: int, layout: str, *fields: int) -> ctypes.c_void_p:
        """A Vulkan structure. Fields after those given are zero."""
        return ctypes.c_void_p(address(struct.pack("IP" + layout, kind, 0, *fields)))

    def create(function: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        if vulkan[function](*arguments, ctypes.byref(handle)) < 0:
            sys.exit(f"{function} failed")
        return handle

    application = info(0, "PIPII", 0, 0, 0, 0, 1 << 22 | 1 << 12).value or 0
    instance = create("vkCreateInstance", info(1, "IP", 0, application), None)
    adapter = create("vkEnumeratePhysicalDevices", instance, ctypes.byref(ctypes.c_uint32(1)))
    device = create("vkCreateDevice", adapter, info(3, "I", 0), None)
    bindings = b"".join(
        struct.pack("IIIIP", n, kind, 1, COMPUTE_STAGE, 0) for n, kind in enumerate(BINDINGS)
    )
    group = create(
        "vkCreateDescriptorSetLayout",
        device,
        info(32, "IIP", 0, len(BINDINGS), address(bindings)),
        None,
    )
    immediates = address(struct.pack("III", COMPUTE_STAGE, 0, 20))
    layout = create(
        "vkCreatePipelineLayout",
        device,
        info(30, "IIPIP", 0, 1, address(bytes(group)), 1, immediates),
        None,
    )
    module = create(
        "vkCreateShaderModule", device, info(16, "INP", 0, len(spirv), address(spirv)), None
    )
    stage = (18, 0, 0, COMPUTE_STAGE, module.value or 0, address(b"step_tiles"), 0)
    pipeline = info(29, "I0PIPIIPPPP", 0, *stage, layout.value or 0)
    create("vkCreateComputePipelines", device, None, 1, pipeline, None)


def count_main_loop(code: str) -> Counter[str]:
    """The vector instructions of the loop with the most gates, less those of loops inside it."""
    loops = [found[1] for found in re.findall(LOOP, code, re.S | re.M)]
    loop = max(loops, key=lambda text: text.count("v_xor"))
    for inner in loops:
        loop = loop if inner == loop else loop.replace(inner, "")
    return Counter(re.findall(r"^\s+(v_\w+|image_\w+|ds_\w+)", loop, re.M))


def main() -> None:
    if "RADV_FORCE_FAMILY" in os.environ:
        build_pipeline(Path(sys.argv[1]).read_bytes())
        return
    driver = str(next(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json")))
    settings = {
        "RADV_FORCE_FAMILY": "navi21",
        "RADV_DEBUG": "shaders,shaderstats,nocache",
        "VK_ICD_FILENAMES": driver,
    }
    for path in map(Path, sys.argv[1:]):
        command = [sys.executable, __file__, str(path)]
        listing = subprocess.run(
            command, env=os.environ | settings, capture_output=True, text=True, check=True
        ).stderr
        loop = count_main_loop(listing[listing.rindex("disasm:") :])
        stats = dict(re.findall(r"^(VGPRs|Spilled VGPRs): (\d+)", listing, re.M))
        words = 16 * int(path.stem.split("-")[1].replace("team", "1"))
        commonest = ", ".join(f"{name} {count / words:.1f}" for name, count in loop.most_common(6))
        print(f"{path.stem}: {loop.total() / words:.2f} vector instructions a word, {stats}")
        print(f"  {commonest}")


if __name__ == "__main__":
    main()
