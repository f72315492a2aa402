from cpython.object cimport PyObject
from libc.stdint cimport uint8_t

from usi_engine.core.board.rules cimport Rules
from usi_engine.core.board.types cimport Position

cdef enum:
    MOVE_CODES = 4096
    BUCKETS = 256
    MOST_MOVES = 640  # more than any board could have: 16 steps from each square, and the drops


cdef extern from *:
    """
    /* An empty list gets its room at once, where appending would move it several times. */
    static int fill_list(PyObject *list, PyObject **items, int count) {
    #ifdef Py_GIL_DISABLED
        for (int index = 0; index < count; index++)
            if (PyList_Append(list, items[index])) return -1;
    #else
        PyObject **room = PyMem_New(PyObject *, count);
        if (!room) return PyErr_NoMemory(), -1;
        for (int index = 0; index < count; index++) room[index] = Py_NewRef(items[index]);
        ((PyListObject *)list)->ob_item = room;
        ((PyListObject *)list)->allocated = count;
        Py_SET_SIZE(list, count);
    #endif
        return 0;
    }
    """
    int fill_list(object list, PyObject** items, int count) except -1


# One position of the game. Those whose keys share a bucket are chained, the latest first.
cdef struct Visit:
    Position position
    int move  # that led here
    int earlier  # the next in the chain, or -1
    int first  # the ply at which the position first occurred
    int occurrences
    int checks_in_a_row  # by the side that has just moved


cdef class LegalMoves(list):
    pass


cdef class Vocabulary:
    cdef Rules rules
    cdef tuple moves
    cdef dict codes
    cdef tuple pieces
    cdef tuple sides
    cdef tuple reserve_types
    cdef dict outcomes
    cdef uint8_t targets[16][32][8]  # by piece and square, in the order in which moves are listed


cdef class Game:
    cdef Vocabulary vocabulary
    cdef readonly object _start
    cdef Visit* visits
    cdef int plies
    cdef int capacity
    cdef int latest[BUCKETS]
    cdef int legal[MOST_MOVES]
    cdef int legal_count  # -1 until the moves are listed

    cdef Visit* _now(self) except NULL
    cdef int _make_room(self, int visits) except -1
    cdef int _list_moves(self) except -1
    cdef int _find(self, object move) except -1
    cdef void _enter(self, int move) noexcept
    cdef object _outcome_for(self, int winner, str reason)
