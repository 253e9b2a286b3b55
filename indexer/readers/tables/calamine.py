"""A program that prints a workbook's rows, one JSON array a line, within a bound on its memory.

Calamine holds a sheet as one rectangle, so two cells far apart can ask for any amount of memory,
and it ends the process when it is refused. So it has a process of its own.
"""

import json
import resource
import sys
from contextlib import suppress

import psutil
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

LOCKED, DAMAGED, TOO_LARGE = 3, 4, 5


def print_rows(book: CalamineWorkbook) -> None:
    """Each line holds a sheet's name, whether it is hidden, a row's number and its cells."""
    for sheet in book.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        hidden = sheet.visible != SheetVisibleEnum.Visible
        for number, values in enumerate(book.get_sheet_by_name(sheet.name).iter_rows(), 1):
            if values.count("") < len(values):
                print(json.dumps([sheet.name, hidden, number, list(map(_text, values))]))


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("\r\n", "\n").replace("_x000D_", "")


def main(allowance: int) -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    limit = psutil.Process().memory_info().vms + allowance
    with suppress(ValueError):  # A lower limit is already in force.
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    try:
        print_rows(CalamineWorkbook.from_filelike(sys.stdin.buffer))
    except PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # A panic in Rust is no `Exception`.
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
