"""Where the command starts."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Importing and reading make many objects and few cycles.


def start() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from shaderlayout.cli.main import run

    run()


if __name__ == "__main__":
    start()
