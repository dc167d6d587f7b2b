"""A layout as a config, and back."""

import math

from tracker.config import Config, Markers
from tracker.errors import InputError
from tracker.tools.plan.layout import Layout, Needs


def config_text_of(layout: Layout, tags: Markers | None) -> str:
    needs, grid = layout.needs, layout.grid
    tables = [
        "# Written by `twintouch plan`. The example config, twintouch.toml, explains every key.",
        f"[surface]\nwidth_mm = {needs.surface_mm.real:g}\nheight_mm = {needs.surface_mm.imag:g}",
        *([f'[markers]\nfamily = "{tags.family}"\nsize_mm = {tags.size_mm:g}'] if tags else []),
        f"[calibration]\ngrid = [{grid.columns}, {grid.rows}]",
        f"[plan]\ncolumns = {layout.columns}\nrows = {layout.rows}\n"
        f"turned = {str(layout.is_turned).lower()}\ndistance_mm = {layout.distance_mm:g}\n"
        f"lens_degrees = {math.degrees(needs.size[0] / needs.focal_px):g}",
        *(
            f"[[camera]]  # {each.real:.0f} mm from the left, and {each.imag:.0f} mm from the top\n"
            f'# device = "/dev/v4l/by-path/...-video-index0"\nsize = {list(needs.size)}'
            for each in layout.places_mm
        ),
    ]
    return "\n\n".join(tables) + "\n"


def layout_of(config: Config) -> Layout:
    if not (plan := config.plan):
        raise InputError("That config has no [plan]. Have `twintouch plan --config` write one.")
    if len(config.camera) != plan.columns * plan.rows:
        raise InputError(
            f"The [plan] has {plan.columns} x {plan.rows} cameras, and the config {len(config.camera)}."
        )
    surface_mm = complex(config.surface.width_mm, config.surface.height_mm)
    needs = Needs(surface_mm, plan.distance_mm, config.camera[0].size, plan.lens_degrees, False, math.inf)
    return Layout(needs, plan.columns, plan.rows, plan.turned, plan.distance_mm)
