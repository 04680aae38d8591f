"""The dimension that the printed iteration (20) finds, beside the true one."""

from kernelproof import Output, bracket_rank, experiment, observable_reduction

SYSTEMS = {
    "double integrator, position": (["x2", "0"], ["0", "1"], "x1"),
    "double integrator, speed": (["x2", "0"], ["0", "1"], "x2"),
    "the chain behind (27)": (["x2", "x3", "0"], ["0", "0", "0"], "x1"),
    "pendulum with an odometer": (["x2", "-sin(x1)", "x2^2"], ["0", "1", "0"], "x1"),
    "no linear change reduces it": (["-x1 + x2^2", "-x2"], ["1", "0"], "x1 + x2^2"),
}


@experiment("spline-reduction")
def dimensions(out: Output) -> None:
    rows = []
    for name, (f, g, h) in SYSTEMS.items():
        reduction = observable_reduction(f, g, h, timeout=None)
        rows.append(
            {
                "system": name,
                "f": f"({', '.join(f)})",
                "g": f"({', '.join(g)})",
                "h": h,
                "by brackets": bracket_rank(f, g, h, timeout=None),
                "by Lie derivatives": reduction.rank,
                "coordinates": ", ".join(map(str, reduction.coordinates.values())).replace(
                    "**", "^"
                ),
            }
        )
    out.table(
        "observable_dimensions",
        rows,
        "The dimension of the observable part: by the Lie brackets of (20)-(21) as printed, and by "
        "Lie derivatives, whose reduced model is checked exactly against the system.",
    )
