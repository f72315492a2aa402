"""Finds which of our engine's levels an entrant is a match for."""

from .estimate import Grade
from .examiner import grade_entrants
from .folder import MARKS, stored_grades

__all__ = ["MARKS", "Grade", "grade_entrants", "stored_grades"]
