"""Turns ah-opt's lowered output into a host library, with emulated kernels, and calls it."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
TOOLS = Path("/usr/lib/llvm-22/bin")
KERNEL_MODULE = re.compile(r"^  gpu\.module @\w+ (\{.*?^  \})", re.MULTILINE | re.DOTALL)


def translate(mlir):
    command = [TOOLS / "mlir-translate", "--mlir-to-llvmir", "--split-input-file"]
    return subprocess.run(command, input=mlir, text=True, stdout=subprocess.PIPE, check=True).stdout


def for_host(kernel):
    """Calls the emulator instead of the intrinsics, and adds an entry that unpacks a launch."""
    name, parameters = re.search(r"define ptx_kernel void @(\w+)\((.*)\)", kernel).groups()
    types = [parameter.split()[0] for parameter in parameters.split(", ")]
    loads = "".join(
        f"%s{i} = getelementptr ptr, ptr %all, i64 {i}\n"
        f"%p{i} = load ptr, ptr %s{i}\n%v{i} = load {type}, ptr %p{i}\n"
        for i, type in enumerate(types)
    )
    arguments = ", ".join(f"{type} %v{i}" for i, type in enumerate(types))
    kernel = re.sub(r"@llvm\.(nvvm[\w.]*)", lambda m: "@" + m[1].replace(".", "_"), kernel)
    kernel = re.sub(r"ptx_kernel| addrspace\(3\)", "", kernel)
    kernel = re.sub(r"^(declare .*@nvvm.*) #\d+$", r"\1", kernel, flags=re.MULTILINE)
    call = f"call void @{name}({arguments})"
    return f"{kernel}\ndefine void @call_{name}(ptr %all) {{\n{loads}{call}\nret void\n}}\n"


class LoweredModule:
    def __init__(self, lowered, folder):
        kernels = ["module " + body for body in KERNEL_MODULE.findall(lowered)]
        parts = translate("\n// -----\n".join([KERNEL_MODULE.sub("", lowered), *kernels]))
        host, *kernels = parts.split("; ModuleID")[1:]
        sources = []
        for index, text in enumerate([host, *map(for_host, kernels)]):
            sources.append(folder / f"{index}.ll")
            sources[-1].write_text(";" + text.replace("// -----", ""))
        linked, library = folder / "all.bc", folder / "module.so"
        subprocess.run([TOOLS / "llvm-link", *sources, "-o", linked], check=True)
        flags = ["-shared", "-fPIC", "-w", "-Wl,--no-undefined", f"-I{HERE.parents[2]}/include"]
        emulator = HERE / "device_emulator.cpp"
        subprocess.run([TOOLS / "clang++", *flags, linked, emulator, "-o", library], check=True)
        self.library = ctypes.CDLL(library)
        self.library.ahAllocate.restype = ctypes.POINTER(ctypes.c_char)

    def counter(self, name):
        return ctypes.c_int.in_dll(self.library, name).value

    def allocate(self, like):
        memory = self.library.ahAllocate(ctypes.c_int64(like.nbytes))
        whole = ctypes.cast(memory, ctypes.POINTER(ctypes.c_char * like.nbytes)).contents
        return np.ndarray(like.shape, like.dtype, whole)

    def call(self, name, arguments, results):
        """Returns the arguments and results afterwards. Of `results` only the types are read."""
        buffers = [self.allocate(array) for array in [*arguments, *results]]
        for buffer, argument in zip(buffers, arguments, strict=False):
            buffer[...] = argument
        descriptors = []
        for array in buffers:
            strides = [stride // array.itemsize for stride in array.strides]
            fields = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
            descriptors.append((ctypes.c_int64 * len(fields))(*fields))
        before = self.counter("liveAllocations")
        self.library[f"_mlir_ciface_{name}"](*descriptors)
        assert self.counter("liveAllocations") == before
        return buffers[: len(arguments)], buffers[len(arguments) :]
