#!/usr/bin/env python3
"""Draws halobench result files as one SVG or PNG."""

from __future__ import annotations

import argparse
import json
import math
import re
import statistics
import sys
import textwrap
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

# The functions that draw import matplotlib, so that --help and the checks of input work without it.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SCHEMA = 1
MAX_PANELS = 24
MAX_BARS = 300
MAX_RANKED = 10
# Okabe and Ito's colours, which stay apart under colour blindness. Markers and hatches repeat them.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666", "#F0E442"]
MARKERS = "osD^vP*Xh<>"
HATCHES = ["", "//", "..", "xx"]
NOT_SIZES = {"name", "ranks", "calls", "max_seconds"}
# What can make two runs of one case differ, besides their device and commit.
BUILD_FACTS = ["backend", "kokkos", "mpi", "gpu_aware_mpi", "compiler", "build_type", "peer"]
PROCESSOR_FACTS = ["threads", "gpus"]

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class InputError(Exception):
    pass


@dataclass(frozen=True)
class Point:
    """One timed record."""

    machine: str
    facts: dict[str, str]
    kind: str
    case: dict[str, Any]
    variant: str
    ranks: int
    gpus: int
    scaling_series: int | None
    median: float
    quartiles: tuple[float, float]
    settings: dict[str, Any]  # as they acted; None for one that the variant ignores
    origin: str
    job: str
    is_part_of_total: bool
    has_own_setting: bool  # the first in each axis

    @property
    def name(self) -> str:
        return str(self.case["name"])

    def sides(self, parameter: str) -> tuple[float, ...]:
        """Empty unless the parameter is a positive number, or a list of them."""
        value = self.case.get(parameter)
        sides = value if isinstance(value, list) else [value]
        are_sizes = all(type(side) in (int, float) and side > 0 for side in sides)
        return tuple(sides) if are_sizes and parameter not in NOT_SIZES else ()


@dataclass(frozen=True)
class Panel:
    title: str
    points: list[Point]
    x_label: str = ""
    x_of: Callable[[Point], float] | None = None  # none: bars
    is_ranking: bool = False  # its points are named for their settings, and sorted


def group(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def facts_of(context: dict[str, Any]) -> dict[str, str]:
    facts = {name: context[name] for name in BUILD_FACTS + PROCESSOR_FACTS if name in context}
    return {name: str(fact) for name, fact in (facts | context.get("environment", {})).items()}


def read_points(path: Path) -> list[Point]:
    try:
        result = json.loads(path.read_bytes())
        if result["schema"] != SCHEMA:
            raise InputError(f"{path}: its schema is {result['schema']}; use a newer halobench")
        context = result["context"]
        return [
            Point(
                f"{context['device']}, commit {context['commit'][:7]}",
                facts_of(context),
                record["kind"],
                {"name": ""} | record["case"],
                record["variant"],
                record["ranks"],
                context["gpus"],
                record.get("series"),
                float(times["median"]),
                (float(times["lower_quartile"]), float(times["upper_quartile"])),
                dict(record.get("settings", {})),
                record.get("origin", ""),
                record.get("job", record.get("family", "")),
                bool(context.get("config", {}).get("table", {}).get("total")),
                "axes" in context,
            )
            for record in result["results"]
            if (times := record.get("seconds_per_call"))
            and not (record.get("origin") == "peer" and record.get("finding"))
        ]
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: it is not a whole result file ({error!r})") from error


def label_sources(points: list[Point]) -> list[Point]:
    """Adds to each machine's name the facts that set its runs apart."""
    differing: dict[str, set[str]] = {}
    for machine, own in group(points, lambda point: point.machine).items():
        differing[machine] = set()
        for name in {name for point in own for name in point.facts}:
            # The steps of one sweep differ in their processors, but they form one curve.
            by_ranks = group(own, lambda point: point.ranks).values()
            for rivals in by_ranks if name in PROCESSOR_FACTS else [own]:
                if len({point.facts.get(name) for point in rivals}) > 1:
                    differing[machine].add(name)

    def label(point: Point) -> str:
        names = sorted(differing[point.machine] & point.facts.keys())
        return ", ".join([point.machine, *(f"{name} {point.facts[name]}" for name in names)])

    return [replace(point, machine=label(point)) for point in points]


def merge_repeats(points: list[Point]) -> list[Point]:
    """Runs of the same work count as their median, with error bars that span them all."""

    def work(point: Point) -> str:
        case = point.case | {"calls": 0, "max_seconds": 0}
        parts = [point.machine, point.kind, case, point.variant, point.ranks]
        return json.dumps(parts, sort_keys=True)

    return [
        replace(
            runs[0],
            median=statistics.median(run.median for run in runs),
            quartiles=(
                min(run.quartiles[0] for run in runs),
                max(run.quartiles[1] for run in runs),
            ),
        )
        for runs in group(points, work).values()
    ]


def variant_panels(points: list[Point], _parameter: str | None) -> list[Panel]:
    return [Panel(kind, own) for kind, own in group(points, lambda point: point.kind).items()]


def panels_along(points: list[Point], parameter: str) -> list[Panel]:
    """A panel for each set of cases that differ in `parameter` alone."""

    def rest(point: Point) -> tuple[tuple[str, str], ...]:
        others = {key: value for key, value in point.case.items() if key not in NOT_SIZES}
        others |= {parameter: "", "ranks": point.ranks}
        return tuple((key, json.dumps(value)) for key, value in sorted(others.items()))

    sets = group((point for point in points if point.sides(parameter)), rest)
    shared = {pair for pair in next(iter(sets), ()) if all(pair in key for key in sets)}
    is_product = any(len(set(point.sides(parameter))) > 1 for point in points)

    def size(point: Point) -> float:
        return math.prod(point.sides(parameter)[: None if is_product else 1])

    return [
        Panel(
            " ".join([own[0].kind, *("=".join(pair) for pair in key if pair not in shared)]),
            own,
            parameter + (", product of the sides" if is_product else ""),
            size,
        )
        for key, own in sets.items()
        if len(set(map(size, own))) > 1
    ]


def count_places(panel: Panel) -> int:
    return len(set(map(panel.x_of, panel.points))) if panel.x_of else 0


def size_panels(points: list[Point], parameter: str | None) -> list[Panel]:
    """Without a parameter, along that which gives the longest curve."""
    panels = []
    for own in group(points, lambda point: point.kind).values():
        names = [parameter] if parameter else sorted({key for point in own for key in point.case})
        choices = [panels_along(own, name) for name in names]
        panels += max(choices, key=lambda choice: max(map(count_places, choice), default=0))
    return panels


def scaling_panels(points: list[Point], _parameter: str | None) -> list[Panel]:
    """Cases of one name form a curve; so do those that each name their own rank count."""

    def curve(point: Point) -> tuple[str, str]:
        is_fixed = point.scaling_series is None and "ranks" in point.case
        return point.kind, "" if is_fixed else point.name

    panels = []
    for (kind, name), own in group(points, curve).items():
        on_gpus = all(point.gpus == point.ranks for point in own)
        places = {(point.ranks, point.name) for point in own}
        if 1 < len({point.ranks for point in own}) == len(places):
            title = f"{kind} {name or 'with a case for each count'}"
            panels.append(Panel(title, own, "GPUs" if on_gpus else "Ranks", lambda one: one.ranks))
    return panels


def setting_of(point: Point, key: str) -> str:
    """As it is written in a case's name; empty where it is ignored."""
    if key == "ranks":
        return str(point.ranks)
    if point.settings.get(key, "default") is None:
        return ""
    value = point.case.get(key, "default")
    sides = [str(side).lower() for side in (value if isinstance(value, list) else [value])]
    return sides[0] if len(set(sides)) == 1 else "x".join(sides)


def add_up(title: str, parts: list[list[Point]], settings: list[str]) -> list[Panel]:
    """Ranks the sums over `parts`, each of which is one variant's times on one problem."""
    varying = [
        [key for key in settings if len({setting_of(point, key) for point in part} - {""}) > 1]
        for part in parts
    ]
    keys = max(varying, key=len)
    if set(keys) <= {"ranks"}:
        return []

    def choice(point: Point, own: list[str]) -> tuple[str, ...]:
        return tuple(setting_of(point, key) for key in [*own, "ranks"])

    rows: dict[str, Point] = {}
    for point in parts[varying.index(keys)]:
        terms = [
            other
            for part, own in zip(parts, varying, strict=True)
            for other in part
            if choice(other, own) == choice(point, own)
        ]
        if len(terms) != len(parts):
            continue
        words = [f"{key}={setting_of(point, key)}" for key in keys if setting_of(point, key)]
        words += ["(yours)"] if point.has_own_setting and not rows else []
        low, high = (sum(term.quartiles[end] for term in terms) for end in (0, 1))
        median = sum(term.median for term in terms)
        total = replace(point, case={"name": " ".join(words)}, median=median, quartiles=(low, high))
        rows.setdefault(json.dumps([(term.settings, term.ranks) for term in terms]), total)
    if len(rows) < 2:
        return []
    ranked = sorted(rows.values(), key=lambda row: row.median)
    own = next(iter(rows.values()))
    shown = [row for place, row in enumerate(ranked) if place < MAX_RANKED or row is own]
    return [Panel(f"{title}: the best of {len(rows)}", shown, is_ranking=True)]


def ranking_panels(points: list[Point], _parameter: str | None) -> list[Panel]:
    """As the report ranks them: each variant on each problem, or the totals of an imported run."""
    settings = [*sorted({key for point in points for key in point.settings}), "ranks"]

    def name_of(point: Point) -> str:
        return " ".join(word for word in point.name.split() if word.split("=")[0] not in settings)

    def problem(point: Point) -> str:
        rest = {
            key: value for key, value in point.case.items() if key not in {*settings, *NOT_SIZES}
        }
        series = None if point.scaling_series is None else point.ranks
        return json.dumps([point.machine, point.kind, name_of(point), rest, series], sort_keys=True)

    parts = list(group(points, lambda point: (problem(point), point.variant)).values())
    panels = []
    for part in parts:
        if not part[0].is_part_of_total:
            panels += add_up(f"{part[0].variant} on {name_of(part[0])}", [part], settings)
    totalled = [part for part in parts if part[0].is_part_of_total]
    sides = group(totalled, lambda part: (part[0].machine, part[0].origin == "peer"))
    for (_, is_peer), side in sides.items():
        jobs = group(side, lambda part: (problem(part[0]), part[0].job)).values()
        chosen = [min(job, key=lambda part: part[0].origin != "ours") for job in jobs]
        panels += add_up("AMReX's total" if is_peer else "halobench's total", chosen, settings)
    return panels


VIEWS = {
    "variants": variant_panels,
    "size": size_panels,
    "scaling": scaling_panels,
    "ranking": ranking_panels,
}


def choose_panels(points: list[Point], view: str | None, parameter: str | None) -> list[Panel]:
    if view or parameter:
        return VIEWS[view or "size"](points, parameter)
    if any(point.has_own_setting for point in points) and (panels := ranking_panels(points, None)):
        return panels
    for name in ("scaling", "size"):
        panels = VIEWS[name](points, None)
        if sum(len(panel.points) for panel in panels) == len(points):
            return panels
    return ranking_panels(points, None) or variant_panels(points, None)


def series_of(panel: Panel) -> dict[str, list[Point]]:
    several = len({point.machine for point in panel.points}) > 1
    return group(
        panel.points, lambda one: f"{one.variant}, {one.machine}" if several else one.variant
    )


def error_bars(points: list[Point]) -> list[list[float]]:
    below = [point.median - point.quartiles[0] for point in points]
    return [below, [point.quartiles[1] - point.median for point in points]]


def mark_times(axis: Any, points: list[Point]) -> None:
    from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

    span = max(point.median for point in points) / min(point.median for point in points)
    steps = (1,) if span > 300 else (1, 2, 5) if span > 4 else (1, 1.5, 2, 3, 4, 5, 6, 8)
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter(EngFormatter(unit="s"))
    axis.set_minor_formatter(NullFormatter())
    axis.set_label_text("Time per call")
    axis.grid(alpha=0.3)


def row_labeller(points: list[Point]) -> Callable[[Point], str]:
    """A case's name, and what sets it apart from others of that name."""
    several = len({point.ranks for point in points}) > 1
    differing = {
        name: [
            key
            for key in own[0].case
            if key not in NOT_SIZES and len({repr(point.case.get(key)) for point in own}) > 1
        ]
        for name, own in group(points, lambda point: point.name).items()
    }

    def label(point: Point) -> str:
        values = [f"{key}={point.case.get(key)}" for key in differing[point.name]]
        return ", ".join([point.name, *values, *([f"ranks={point.ranks}"] if several else [])])

    return label


def draw_bars(axes: Axes, panel: Panel) -> None:
    label = row_labeller(panel.points)
    rows = list(group(panel.points, label))
    series = series_of(panel)
    height = 0.8 / len(series)
    for number, (name, points) in enumerate(series.items()):
        axes.barh(
            [rows.index(label(point)) - 0.4 + (number + 0.5) * height for point in points],
            [point.median for point in points],
            height,
            xerr=error_bars(points),
            label=name,
            color=COLOURS[number % len(COLOURS)],
            hatch=HATCHES[number // len(COLOURS) % len(HATCHES)],
            error_kw={"elinewidth": 0.8},
            log=True,
        )
    axes.set_yticks(range(len(rows)), [textwrap.fill(row[:100], 26) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlim(left=min(point.median for point in panel.points) / 2)
    mark_times(axes.xaxis, panel.points)


def draw_ranking(axes: Axes, points: list[Point]) -> None:
    from matplotlib.ticker import EngFormatter

    places = range(len(points))
    colours = [COLOURS[2], *[COLOURS[0]] * (len(points) - 1)]
    medians = [point.median for point in points]
    bars = axes.barh(places, medians, 0.7, xerr=error_bars(points), color=colours)
    axes.bar_label(bars, [f"{median / medians[0]:.3g}×" for median in medians], padding=3)
    axes.set_yticks(places, [point.name[:100] for point in points])
    axes.set_ylim(len(points) - 0.5, -0.5)
    axes.margins(x=0.15)
    axes.xaxis.set_major_formatter(EngFormatter(unit="s"))
    axes.set_xlabel("Time per call")


def draw_curves(axes: Axes, panel: Panel, x_of: Callable[[Point], float]) -> None:
    from matplotlib.ticker import EngFormatter, NullLocator

    for number, (name, points) in enumerate(series_of(panel).items()):
        points.sort(key=x_of)
        axes.errorbar(
            [x_of(point) for point in points],
            [point.median for point in points],
            error_bars(points),
            label=name,
            color=COLOURS[number % len(COLOURS)],
            marker=MARKERS[number % len(MARKERS)],
            capsize=3,
        )
    axes.set(xscale="log", yscale="log", xlabel=panel.x_label)
    places = sorted(set(map(x_of, panel.points)))
    places = places[:: len(places) // 10 + 1]
    short = EngFormatter(places=1, sep="")
    axes.set_xticks(places, [f"{place:g}" if place < 1e5 else short(place) for place in places])
    axes.xaxis.set_minor_locator(NullLocator())
    mark_times(axes.yaxis, panel.points)


def count_bars(panel: Panel) -> int:
    if panel.is_ranking:
        return len(panel.points) * 5 // 4
    rows = set(map(row_labeller(panel.points), panel.points))
    return 0 if panel.x_of else len(rows) * (len(series_of(panel)) + 1)


def draw(panels: list[Panel]) -> Figure:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    # Dollar signs in a name are not mathematics, and an SVG's text stays searchable.
    rcParams.update({"text.parse_math": False, "svg.fonttype": "none"})
    if len(panels) > MAX_PANELS or sum(map(count_bars, panels)) > MAX_BARS:
        raise InputError("there is too much for one picture; narrow it with --only")
    heights = [4 if panel.x_of else 1.3 + 0.16 * count_bars(panel) for panel in panels]
    figure = Figure(figsize=(9, sum(heights) + 0.4), dpi=130, layout="constrained")
    grid = figure.add_gridspec(len(panels), 1, height_ratios=heights)
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(grid[number])
        if panel.x_of:
            draw_curves(axes, panel, panel.x_of)
        elif panel.is_ranking:
            draw_ranking(axes, panel.points)
        else:
            draw_bars(axes, panel)
        axes.set_axisbelow(True)
        axes.set_title(textwrap.fill(panel.title[:200], 70), loc="left")
        if not panel.is_ranking:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    machines = group((point for panel in panels for point in panel.points), lambda one: one.machine)
    hardware = [name + ("" if own[0].gpus else " (CPU)") for name, own in machines.items()]
    caption = "; ".join(hardware) + ". Medians, with error bars from quartile to quartile."
    figure.supxlabel(textwrap.fill(caption, 130), fontsize="small")
    return figure


def plot(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    if out.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"--out: {out} will not do; end it in .svg or .png")
    if out.exists() and not arguments.force:
        raise InputError(f"{out}: it exists; choose another name, or pass --force")
    points = [
        point
        for path in arguments.results
        for file in (sorted(path.glob("[!.]*.json")) if path.is_dir() else [path])
        for point in read_points(file)
        if re.search(arguments.only, f"{point.kind}/{point.name}/{point.variant}")
    ]
    if not points:
        raise InputError("no timed record is left to draw; published figures are not drawn")
    panels = choose_panels(merge_repeats(label_sources(points)), arguments.view, arguments.x)
    if not panels:
        raise InputError("no cases differ in that alone; try --view variants")
    draw(panels).savefig(out)


def main() -> int:
    parser = argparse.ArgumentParser(prog="halobench-plot", description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="FILE|DIR")
    parser.add_argument("--out", type=Path, required=True, help="an .svg or .png file")
    parser.add_argument("--view", choices=VIEWS, help="the default suits the results")
    parser.add_argument("--x", metavar="PARAMETER", help="the size to draw time against")
    parser.add_argument("--only", default="", metavar="REGEX", help="on kind/case/variant")
    parser.add_argument("--force", action="store_true", help="replace the picture")
    try:
        plot(parser.parse_args())
    except (InputError, OSError, re.error) as error:
        print(f"halobench: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"halobench: {error.name} is not installed; plots need matplotlib", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
