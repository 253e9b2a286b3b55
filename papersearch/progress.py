"""How long work tells its caller what it is doing."""


class Progress:
    """Silent. The command line draws these calls; other callers may store or ignore them."""

    def step(self, label: str, done: int | None = None, total: int | None = None) -> None:
        """Say what is under way, and how far along it is."""

    def note(self, message: str) -> None:
        """Say something that should stay on the screen."""


SILENT = Progress()
