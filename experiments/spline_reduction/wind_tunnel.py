"""Analogues of Figs. 2-3 and Table 2, on a simulated wing: the paper's data are not public."""

from itertools import product

import numpy as np
import sympy
from matplotlib.figure import Figure

from kernelproof import Output, SplineRegressor, experiment, observable_reduction

from .pitching_wing import STATES, Array, F, G, H, simulate

TRAINING_HERTZ, HELD_OUT_HERTZ = (0.4, 0.6, 1.0), 0.8
COEFFICIENTS = ("lift", "drag")
KERNELS = {"radial": "radial, as printed", "tensor": "tensor product"}
ANGLE = "angle of attack (degrees)"


def rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def loops(runs: list[tuple[Array, Array]]) -> Figure:
    figure = Figure(figsize=(8, 3.3))
    for j, axes in enumerate(figure.subplots(1, 2)):
        for hertz, (states, measured) in zip(TRAINING_HERTZ, runs, strict=True):
            closed = np.arange(-1, len(states))
            axes.plot(np.degrees(states[closed, 0]), measured[closed, j], label=f"{hertz} Hz")
        axes.set(xlabel=ANGLE, ylabel=f"{COEFFICIENTS[j]} coefficient")
    axes.legend()
    figure.suptitle("Simulated pitch oscillations")
    return figure


@experiment("spline-reduction")
def wind_tunnel(out: Output) -> None:
    random = np.random.default_rng(0)
    runs = [simulate(hertz, random) for hertz in TRAINING_HERTZ]
    states, measured = (np.concatenate(part) for part in zip(*runs, strict=True))
    new_states, new_measured = simulate(HELD_OUT_HERTZ, random)
    coordinates = list(observable_reduction(F, G, H, STATES, timeout=None).coordinates.values())
    figure, rows = Figure(figsize=(8, 5.8)), []
    grid, angle = figure.subplots(2, 2, sharex=True, sharey="row"), np.degrees(new_states[:, 0])
    for j, (k, kernel) in product(range(2), enumerate(KERNELS)):
        axes = grid[j, k]
        axes.plot(angle, new_measured[:, j], ".", color="0.3", label="held-out data")
        for features, style in (STATES, "-"), (coordinates, "--"):
            of = sympy.lambdify(STATES, features)
            x, new_x = np.transpose(of(*states.T)), np.transpose(of(*new_states.T))
            model = SplineRegressor(kernel=kernel).fit(x, measured[:, j])
            axes.plot(
                angle, predicted := model.predict(new_x), style, label=f"{len(features)} states"
            )
            rows.append(
                {
                    "coefficient": COEFFICIENTS[j],
                    "kernel": KERNELS[kernel],
                    "states": len(features),
                    "gamma": model.gamma_,
                    "objective (3)": model.objective_,
                    "training RMSE": rms(model.predict(x) - measured[:, j]),
                    "hold-out RMSE": rms(predicted - new_measured[:, j]),
                }
            )
        axes.set(title=KERNELS[kernel], xlabel=ANGLE, ylabel=f"{COEFFICIENTS[j]} coefficient")
        axes.label_outer()
    grid[1, 1].legend()
    figure.suptitle(f"Simulated data: prediction of the run at {HELD_OUT_HERTZ} Hz")
    out.figure(
        "simulated_loops",
        loops(runs),
        "Simulated analogue of Fig. 2: 40° ± 40° at 30 m/s, sampled every 0.02 s. The state "
        "departs from (26) in one entry: angular acceleration is the input, and a lagging share of "
        "attached flow takes its place. The paper names no frequency but 0.8 Hz; these are ours.",
    )
    kept = ", ".join(map(str, coordinates))
    out.figure(
        "simulated_fits",
        figure,
        "Simulated analogue of Fig. 3: cubic spline models, trained on three other frequencies, "
        f"with all seven states and with the {len(coordinates)} that the reduction keeps ({kept}).",
    )
    out.table(
        "simulated_objective",
        rows,
        f"Simulated analogue of Table 2, from {len(states)} training samples with noise 0.01, and "
        "gamma by marginal likelihood. Each model has one coefficient a sample. The objective "
        "is a training value in each model's own norm; only the hold-out error compares them.",
    )
