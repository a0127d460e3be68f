"""Writes files in the forms that AMReX and WarpX do."""

import itertools


def point(values):
    return "(" + ",".join(map(str, values)) + ")"


def box(lo, hi, nodal=None):
    nodal = nodal or [0] * len(lo)
    return f"({point(lo)} {point([a + b for a, b in zip(hi, nodal, strict=True)])} {point(nodal)})"


def tiles(n_cell, size, lo=None):
    """Equal boxes, x fastest."""
    lo = lo or [0] * len(n_cell)
    starts = [range(first, first + n, size) for first, n in zip(lo, n_cell, strict=True)]
    corners = (corner[::-1] for corner in itertools.product(*starts[::-1]))
    return [(corner, [index + size - 1 for index in corner]) for corner in corners]


def box_lines(boxes, nodal=None):
    return "".join(box(lo, hi, nodal) + "\n" for lo, hi in boxes)


def box_array(boxes, nodal=None):
    return f"({len(boxes)} 0\n{box_lines(boxes, nodal)})"


def field_header(boxes, nodal=None, ncomp=1, nghost=0):
    places = "".join(f"FabOnDisk: Cell_D_00000 {100 * at}\n" for at in range(len(boxes)))
    return f"1\n1\n{ncomp}\n{nghost}\n{box_array(boxes, nodal)}\n{len(boxes)}\n{places}\n"


def plotfile_header(domains):
    listed = " ".join(box([0] * len(sides), [side - 1 for side in sides]) for sides in domains)
    zeros = "0 " * len(domains[0])
    return (
        f"HyperCLaw-V1.1\n2\ndensity\nx velocity\n{len(domains[0])}\n0.25\n{len(domains) - 1}\n"
        f"{zeros}\n{zeros.replace('0', '1')}\n{'2 ' * (len(domains) - 1)}\n{listed} \n"
    )


def job_information(domains, periodic):
    sizes = "".join(
        f" level: {level}\n   maximum zones   = {' '.join(map(str, sides))} \n"
        for level, sides in enumerate(domains)
    )
    return f"{sizes}\n   -z: interior\ngeometry.is_periodic = {periodic}    # as given\n"


def geometry(sides, periodic):
    return (
        f"(0 (0,0)(0.1,0.1) 1)\n(RealBox 0 1 0 1 ){box([0, 0], [n - 1 for n in sides])}P{periodic}"
    )
