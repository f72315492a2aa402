"""The solved 3x4 game: build its table, and look up any position in it."""

from .places import default_table_path
from .storage import TableError, TableMissingError
from .table import Probe, Table, Value

__all__ = ["Probe", "Table", "TableError", "TableMissingError", "Value", "default_table_path"]
