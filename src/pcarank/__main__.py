import gc

from pcarank.cli import main
from pcarank.cli.console import reporting_io, write_utf8


def run() -> None:
    """The command as a process of its own."""
    # Looking for cycles among imported modules, as they load and at exit, takes a fifth of a run.
    gc.set_threshold(200_000)
    write_utf8()
    try:
        # For --help and --version, which print before a language is known.
        with reporting_io("en"):
            # Patterns are expanded when the files are read, and a sheet may be called *.
            main(prog_name="pcarank", windows_expand_args=False)
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
