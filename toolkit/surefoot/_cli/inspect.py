"""`surefoot inspect`."""

import argparse
import json
import sys
from typing import Any

from surefoot._cli.arguments import add_level_arguments, chosen_level, level_name
from surefoot._cli.hints import hints_for
from surefoot._levels.loading import Level
from surefoot._survey.measures import Measures, measure

SUMMARY = "Describe a level, and warn when its units or its up axis look wrong."

_MOST_PARTS_SHOWN = 40

_REPORT = """\
level          {level}
up axis        {up} ({up_source})
triangles      {triangles:,}
size           {size[0]:,.6g} x {size[1]:,.6g} x {size[2]:,.6g} m (with y up)
area           {area:,.1f} m2
walkable area  {walkable_area:,.1f} m2
parts          {part_count:,}"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_level_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")


def run(options: argparse.Namespace) -> int:
    level = chosen_level(options)
    report = _report(options, level, measure(level.whole().as_mesh()))
    print(json.dumps(report) if options.json else _encodable(_as_text(report)))
    return 0


def _report(options: argparse.Namespace, level: Level, measures: Measures) -> dict[str, Any]:
    return {
        "level": level_name(options),
        "up": level.up,
        "stated_up": level.stated_up,
        "scale": options.scale,
        "triangles": len(measures.areas),
        "size": list(measures.size),
        "bounds": [list(measures.low), list(measures.high)],
        "area": float(measures.areas.sum()),
        "walkable_area": measures.walkable_area,
        "parts": [{"name": name, "triangles": len(part.faces)} for name, part in level.parts.items()],
        "warnings": [hint._asdict() for hint in hints_for(measures, options.scale, level.up)],
    }


def _as_text(report: dict[str, Any]) -> str:
    parts = report["parts"]
    lines = [_REPORT.format(**report, up_source=_up_source(report), part_count=len(parts))]
    lines += [f"{part['triangles']:>13,}  {_printable(part['name'])}" for part in parts[:_MOST_PARTS_SHOWN]]
    if len(parts) > _MOST_PARTS_SHOWN:
        lines.append(f"{'':13}  and {len(parts) - _MOST_PARTS_SHOWN:,} more; --json lists them all")
    lines += [f"warning: {warning['message']}" for warning in report["warnings"]]
    return "\n".join(lines)


def _up_source(report: dict[str, Any]) -> str:
    if report["stated_up"] is None:
        return "assumed" if report["up"] == "y" else "from --up"
    if report["stated_up"] == report["up"]:
        return "stated by the file"
    return f"the file states {report['stated_up']}"


def _printable(name: str) -> str:
    """A name comes from the file, and may hold line ends or a terminal's control codes."""
    return name if name.isprintable() else repr(name)


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
