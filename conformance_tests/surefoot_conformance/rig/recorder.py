"""Writes down the events that components are given."""

from typing import Any

import surefoot as sf


class Recorder:
    def __init__(self, *components: Any) -> None:
        self.events: list[tuple[str, sf.Event]] = []
        for component in components:
            self.listen_to(component)

    def listen_to(self, component: Any) -> None:
        component.on_begin_overlap.add(lambda event: self.events.append(("begin", event)))
        component.on_end_overlap.add(lambda event: self.events.append(("end", event)))
        component.on_hit.add(lambda event: self.events.append(("hit", event)))

    def take(self) -> list[tuple[str, Any]]:
        """The kind and the other party of each event since the last call."""
        taken, self.events = self.events, []
        return [(kind, event.other) for kind, event in taken]
