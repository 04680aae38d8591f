"""Compile one step of a recursion to a loop in machine code, by LLVM."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding as llvm
from numpy.typing import NDArray

from .tracing import INTRINSICS, Tape, Wide, operand, parts

# From the carried values, the constants and one item of each input, to the carried values and one
# item of each output.
LoopBody = Callable[[Tape, list[Any], list[Any], list[Any]], tuple[Sequence[Any], Sequence[Any]]]

_MODULE = """
{declarations}
declare double @llvm.pow.f64(double, double)
declare double @llvm.fma.f64(double, double, double)
declare double @expm1(double) nounwind willreturn speculatable memory(none)

define void @run(i64 %n, ptr noalias %carried, ptr noalias %constants, ptr noalias %rows) {{
entry:
  br label %loop
loop:
  %done = phi i64 [0, %entry], [%next, %{last}]
  %next = add i64 %done, 1
  %i = {index}
  {body}
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}}
"""
_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_int64, *[ctypes.c_void_p] * 3)


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple()


def _engine(source: str) -> Any:
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = _target().create_target_machine(cpu=cpu, features=features, jit=True)
    module = llvm.parse_assembly(source)
    module.triple = machine.triple
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine


class Loop:
    """In a `wide` loop the carried values and the outputs are `Wide`, as the inputs may be.

    An array of those has NumPy's complex type, with the low part as the imaginary part.
    """

    def __init__(
        self,
        body: LoopBody,
        *,
        carried: int,
        constants: int,
        inputs: Sequence[bool],  # whether each is wide
        wide: bool = False,
        backwards: bool = False,
    ) -> None:
        tape = Tape(may_fuse=not wide)

        def places(array: str, index: object, is_wide: bool) -> list[str]:
            item = f"getelementptr [{1 + is_wide} x double], ptr {array}, i64 {index}, i64"
            return [tape.record(f"{item} {k}").name for k in range(1 + is_wide)]

        def in_row(k: int, is_wide: bool) -> list[str]:
            entry = tape.record(f"getelementptr ptr, ptr %rows, i64 {k}").name
            return places(tape.record(f"load ptr, ptr {entry}").name, "%i", is_wide)

        def load(pointers: list[str]) -> Any:
            high, *low = (tape.record(f"load double, ptr {pointer}") for pointer in pointers)
            return Wide(high, *low) if low else high

        def store(value: Any, pointers: list[str]) -> None:
            pairs = zip(map(operand, parts(value)), pointers, strict=False)
            tape.lines += [f"store double {x}, ptr {pointer}" for x, pointer in pairs]

        slots = [places("%carried", k, wide) for k in range(carried)]
        kept, outputs = body(
            tape,
            list(map(load, slots)),
            [load(places("%constants", k, False)) for k in range(constants)],
            [load(in_row(k, is_wide)) for k, is_wide in enumerate(inputs)],
        )
        for value, slot in zip(kept, slots, strict=True):
            store(value, slot)
        for k, value in enumerate(outputs, len(inputs)):
            store(value, in_row(k, wide))
        source = _MODULE.format(
            declarations="\n".join(f"declare double @llvm.{x}.f64(double)" for x in INTRINSICS),
            last=tape.block,
            index="sub i64 %n, %next" if backwards else "add i64 %done, 0",
            body="\n  ".join(tape.lines),
        )
        self._engine = _engine(source)  # it owns the code
        self._run = _SIGNATURE(self._engine.get_function_address("run"))
        self._types = [np.dtype(complex if is_wide else float) for is_wide in inputs]
        self._type, self._counts = complex if wide else float, (carried, constants)
        self._outputs = len(outputs)

    def __call__(
        self, carried: Sequence[float], constants: Sequence[float], inputs: Sequence[NDArray[Any]]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values carried past the last step, and a row for each output."""
        rows = list(map(np.ascontiguousarray, inputs, self._types))
        state, fixed, n = np.array(carried, self._type), np.array(constants, float), len(rows[0])
        shapes = [(n,)] * len(self._types)
        if not n or [x.shape for x in rows] != shapes or (len(state), len(fixed)) != self._counts:
            raise ValueError("the arrays do not fit the loop")  # machine code checks no bounds
        outputs = np.empty((self._outputs, n), self._type)
        pointers = (ctypes.c_void_p * (len(rows) + len(outputs)))(
            *(row.ctypes.data for row in (*rows, *outputs))
        )
        self._run(n, state.ctypes.data, fixed.ctypes.data, pointers)
        return state, outputs
