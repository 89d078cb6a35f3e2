"""Standard output, which holds only data."""

import errno


def write_out(text: str) -> None:
    """Raises BrokenPipeError if the reader has gone."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:  # as Windows reports it
            raise BrokenPipeError from None
        raise
