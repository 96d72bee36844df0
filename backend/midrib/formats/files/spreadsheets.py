"""Makes the cells of a CSV file safe to open in a spreadsheet."""


def escape_spreadsheet_cell(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    starts_a_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@'"))
    return f"'{cell}" if starts_a_formula else cell
