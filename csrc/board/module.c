/* The base type of ttt.Board: its fields, play, indexing, hash and equality.
 *
 * ttt/backends/python/base_board.py is the same type in Python, and documents the methods. Both
 * leave the rest to Board: reading a move, explaining an error, and games that are not in games.c.
 */
#include <Python.h>
#include <structmember.h>

#include <stddef.h>
#include <string.h>

#include "board/games.h"
#include "mnk/grid.h"

/* Only a free-threaded Python needs these locks. Elsewhere the GIL does their work. */
#ifndef Py_GIL_DISABLED
#undef Py_BEGIN_CRITICAL_SECTION
#undef Py_END_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) { (void)(object)
#define Py_END_CRITICAL_SECTION() }
#endif

enum { ARRANGEMENTS_3X3 = 19683 };
static const int POWERS_OF_3[TTT_CELLS] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561};

/* Each 3x3 position is one object, made when first met and never freed. Play is then bound by the
 * processor's cache, so equal tuples of moves are one object too. */
typedef struct {
    PyObject *boards[ARRANGEMENTS_3X3]; /* by their cells, read in base 3 */
    PyObject *moves[1 << TTT_CELLS];    /* by the mask of the moves */
} Shared3x3;

/* What all boards that descend from one empty board have in common. */
typedef struct {
    PyObject *capsule; /* owns this struct, and each board owns a reference to it */
    PyObject *rules, *first, *empty_tuple;
    PyObject *occupants[3];     /* None, Player.X and Player.O */
    const ttt_board_game *game; /* NULL where Python makes the moves */
    Shared3x3 *shared;          /* NULL beyond 3x3 */
    ttt_rules grid;
    PyObject *numbers[TTT_MAX_CELLS]; /* one int for each cell, which all tuples share */
} Family;

typedef struct {
    PyObject_VAR_HEAD
    Family *family;
    PyObject *rules, *first, *turn, *winner, *is_over; /* borrowed: the family outlives the board */
    PyObject *legal_moves, *winning_line;
    PyObject *state; /* NULL until it is asked for */
    uint16_t extra;
    uint16_t key; /* on 3x3, the board's place in Shared3x3 */
    int8_t cells[]; /* a byte each, or four to a byte on a large board */
} Board;

/* The methods of Board that this file calls. */
static PyObject *AFTER, *CELL_NUMBER, *JUDGE, *LEGAL_MOVE;
static PyObject *TO_BYTES, *LITTLE; /* for int.to_bytes */

/* ---- The cells ---- */

/* Beyond this, a byte for each cell would be a large part of a board's memory. */
enum { MAX_UNPACKED_CELLS = 81 };

static inline bool is_packed(const Family *family) {
    return family->grid.size > MAX_UNPACKED_CELLS;
}

static inline int mark_at(const Board *board, int cell) {
    if (is_packed(board->family))
        return (uint8_t)board->cells[cell / 4] >> cell % 4 * 2 & 3;
    return board->cells[cell];
}

static inline void mark_free_cell(Board *board, int cell, int mark) {
    if (is_packed(board->family))
        ((uint8_t *)board->cells)[cell / 4] |= (uint8_t)(mark << cell % 4 * 2);
    else
        board->cells[cell] = (int8_t)mark;
}

/* Returns a byte for each cell, in `buffer` if they had to be unpacked. */
static inline const int8_t *cells_of(const Board *board, int8_t buffer[TTT_MAX_CELLS]) {
    if (!is_packed(board->family))
        return board->cells;
    const Py_ssize_t bytes = Py_SIZE((PyObject *)board);
    for (Py_ssize_t byte = 0; byte < bytes; byte++)
        for (int i = 0; i < 4; i++)
            buffer[4 * byte + i] = (int8_t)((uint8_t)board->cells[byte] >> 2 * i & 3);
    return buffer;
}

/* ---- Values that are made once, by whichever thread comes first ---- */

/* Returns a new reference to what a slot of `owner` holds, or NULL. */
static inline PyObject *cache_get(PyObject *owner, PyObject **slot) {
    PyObject *value;
    Py_BEGIN_CRITICAL_SECTION(owner);
    value = *slot;
    Py_END_CRITICAL_SECTION();
    Py_XINCREF(value);
    return value;
}

/* Like dict.setdefault, but takes over the reference to `value`, and passes an error on. */
static PyObject *cache_setdefault(PyObject *owner, PyObject **slot, PyObject *value) {
    if (!value)
        return NULL;
    Py_BEGIN_CRITICAL_SECTION(owner);
    if (!*slot)
        *slot = Py_NewRef(value);
    Py_END_CRITICAL_SECTION();
    Py_DECREF(value);
    return cache_get(owner, slot);
}

/* ---- Making and freeing boards ---- */

static void free_family(PyObject *capsule) {
    Family *family = PyCapsule_GetPointer(capsule, NULL);
    Py_DECREF(family->rules);
    Py_XDECREF(family->empty_tuple);
    for (int mark = PLAYER_NONE; mark <= PLAYER_O; mark++)
        Py_DECREF(family->occupants[mark]);
    for (int cell = 0; cell < family->grid.size; cell++)
        Py_XDECREF(family->numbers[cell]);
    PyMem_Free(family->shared);
    PyMem_Free(family);
}

/* Returns a board whose cells, turn and result are yet to be filled in. */
static Board *allocate(PyTypeObject *type, Family *family) {
    int size = family->grid.size;
    Board *board = PyObject_NewVar(Board, type, is_packed(family) ? (size + 3) / 4 : size);
    if (!board)
        return NULL;
    memset(&board->family, 0, offsetof(Board, cells) - offsetof(Board, family));
    Py_INCREF(family->capsule);
    board->family = family;
    board->rules = family->rules;
    board->first = family->first;
    return board;
}

static void board_dealloc(PyObject *self) {
    Board *board = (Board *)self;
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(board->legal_moves);
    Py_XDECREF(board->winning_line);
    Py_XDECREF(board->state);
    Py_DECREF(board->family->capsule);
    PyObject_Free(self);
    Py_DECREF(type);
}

/* Takes over the reference to `moves`. */
static void set_result(Board *board, int winner, PyObject *moves, bool is_over) {
    board->winner = board->family->occupants[winner];
    board->legal_moves = moves;
    board->is_over = is_over ? Py_True : Py_False;
}

static int mark_of(const Family *family, const PyObject *occupant) {
    return occupant == family->occupants[PLAYER_X]   ? PLAYER_X
           : occupant == family->occupants[PLAYER_O] ? PLAYER_O
                                                     : PLAYER_NONE;
}

/* Returns the one object for a finished board's position. Takes over the reference. */
static PyObject *share(Board *board) {
    Family *family = board->family;
    if (!family->shared)
        return (PyObject *)board;
    PyObject **slot = &family->shared->boards[board->key];
    return cache_setdefault(family->capsule, slot, (PyObject *)board);
}

/* Reads the cells and the turn from board->state. */
static bool unpack_state(Board *board) {
    Family *family = board->family;
    int size = family->grid.size, marks = 0;
    PyObject *length = family->numbers[(size + 3) / 4];
    PyObject *bytes = PyObject_CallMethodObjArgs(board->state, TO_BYTES, length, LITTLE, NULL);
    if (!bytes)
        return false;
    const unsigned char *quads = (const unsigned char *)PyBytes_AsString(bytes);
    memset(board->cells, PLAYER_NONE, (size_t)Py_SIZE((PyObject *)board));
    for (int cell = 0; cell < size; cell++) {
        int mark = (quads[cell / 4] >> cell % 4 * 2 & 3) % 3; /* 11 must not index past an array */
        mark_free_cell(board, cell, mark);
        marks += mark != PLAYER_NONE;
        if (family->shared)
            board->key = (uint16_t)(board->key + mark * POWERS_OF_3[cell]);
    }
    Py_DECREF(bytes);
    int first = mark_of(family, family->first);
    board->turn = family->occupants[marks % 2 ? OTHERPLAYER(first) : first];
    return true;
}

/* Asks Python who has won and what may be played. */
static bool judge_in_python(Board *board, PyObject *moves) {
    PyObject *winner, *result = PyObject_CallMethodObjArgs((PyObject *)board, JUDGE, moves, NULL);
    bool is_read = result && PyArg_ParseTuple(result, "OO!", &winner, &PyTuple_Type, &moves);
    if (is_read)
        set_result(board, mark_of(board->family, winner), Py_NewRef(moves), !PyTuple_Size(moves));
    Py_XDECREF(result);
    return is_read;
}

static PyObject *from_marks(PyTypeObject *type, Family *family, PyObject *state, uint16_t extra,
                            PyObject *line, PyObject *moves) {
    Board *board = allocate(type, family);
    if (!board)
        return NULL;
    board->state = Py_NewRef(state);
    board->extra = extra;
    board->winning_line = Py_NewRef(line);
    if (unpack_state(board) && judge_in_python(board, moves))
        return share(board);
    Py_DECREF(board);
    return NULL;
}

static PyObject *board_with_marks(PyObject *self, PyObject *args) {
    PyObject *state, *line, *moves;
    unsigned short extra;
    if (!PyArg_ParseTuple(args, "OHO!O", &state, &extra, &PyTuple_Type, &line, &moves))
        return NULL;
    if (!PyLong_CheckExact(state))
        return PyErr_Format(PyExc_TypeError, "a state must be an int, not %R", state);
    return from_marks(Py_TYPE(self), ((Board *)self)->family, state, extra, line, moves);
}

/* Rules has checked these numbers. Arrays depend on them, so they are checked once more. */
static bool is_side(int length) { return 3 <= length && length <= TTT_MAX_SIDE; }

static bool fill_family(Family *family, const char *path) {
    if (!is_side(family->grid.rows) || !is_side(family->grid.cols) || !is_side(family->grid.k))
        return PyErr_Format(PyExc_ValueError, "rows, cols and k must be 3 to %d", TTT_MAX_SIDE);
    ttt_rules_init(&family->grid);
    family->game = path ? ttt_find_board_game(path) : NULL;
    for (int cell = 0; cell < family->grid.size; cell++)
        if (!(family->numbers[cell] = PyLong_FromLong(cell)))
            return false;
    if (family->game == ttt_find_board_game("core") && family->grid.size == TTT_CELLS)
        if (!(family->shared = PyMem_Calloc(1, sizeof(Shared3x3))))
            return PyErr_NoMemory();
    return (family->empty_tuple = PyTuple_New(0));
}

static PyObject *board_start(PyObject *type, PyObject *args) {
    PyObject *rules, *first, *x, *o;
    const char *path;
    int rows, cols, k, gravity, exactly;
    if (!PyArg_ParseTuple(args, "OO(OO)(iiipp)z", &rules, &first, &x, &o, &rows, &cols, &k,
                          &gravity, &exactly, &path))
        return NULL;
    if (PyType_IS_GC((PyTypeObject *)type))
        return PyErr_Format(PyExc_TypeError, "a subclass of BaseBoard must be decorated with lean");
    Family *family = PyMem_Calloc(1, sizeof(Family));
    if (!family)
        return PyErr_NoMemory();
    PyObject *capsule = family->capsule = PyCapsule_New(family, NULL, free_family);
    if (!capsule) {
        PyMem_Free(family);
        return NULL;
    }
    family->rules = Py_NewRef(rules);
    family->occupants[PLAYER_NONE] = Py_NewRef(Py_None);
    family->occupants[PLAYER_X] = Py_NewRef(x);
    family->occupants[PLAYER_O] = Py_NewRef(o);
    family->first = first == x ? x : o;
    family->grid.rows = rows, family->grid.cols = cols, family->grid.k = k;
    family->grid.gravity = gravity, family->grid.exactly = exactly;

    PyObject *board = NULL;
    if (fill_family(family, path))
        board = from_marks((PyTypeObject *)type, family, family->numbers[0], 0, family->empty_tuple,
                           Py_None);
    Py_DECREF(capsule);
    return board;
}

/* ---- A move ---- */

static PyObject *tuple_of(const Family *family, const int16_t *cells, int count) {
    if (!count)
        return Py_NewRef(family->empty_tuple);
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(family->numbers[cells[i]]));
    return tuple;
}

static PyObject *moves_after(const Board *before, const ttt_standing *standing) {
    Family *family = before->family;
    if (standing->move_count == TTT_SAME_MOVES)
        return Py_NewRef(before->legal_moves);
    PyObject *moves = tuple_of(family, standing->moves, standing->move_count);
    if (!family->shared)
        return moves;
    int mask = 0;
    for (int i = 0; i < standing->move_count; i++)
        mask |= 1 << standing->moves[i];
    return cache_setdefault(family->capsule, &family->shared->moves[mask], moves);
}

static PyObject *make_move(Board *before, int move) {
    Family *family = before->family;
    int mover = mark_of(family, before->turn), key = 0;
    if (family->shared) {
        key = before->key + mover * POWERS_OF_3[move];
        PyObject *known = cache_get(family->capsule, &family->shared->boards[key]);
        if (known)
            return known;
    }

    Board *board = allocate(Py_TYPE((PyObject *)before), family);
    if (!board)
        return NULL;
    int8_t buffer[TTT_MAX_CELLS];
    int cell = family->grid.gravity ? cell_of(&family->grid, cells_of(before, buffer), move) : move;
    memcpy(board->cells, before->cells, (size_t)Py_SIZE((PyObject *)before));
    mark_free_cell(board, cell, mover);
    board->turn = family->occupants[OTHERPLAYER(mover)];
    board->key = (uint16_t)key;

    ttt_standing standing; /* its arrays are too long to clear */
    standing.winner = standing.extra = standing.line_length = standing.move_count = 0;
    family->game->judge(&family->grid, cells_of(board, buffer), cell, &standing);
    board->extra = (uint16_t)standing.extra;
    set_result(board, standing.winner, moves_after(before, &standing), !standing.move_count);
    if (board->legal_moves)
        board->winning_line = tuple_of(family, standing.line, standing.line_length);
    if (board->winning_line)
        return share(board);
    Py_DECREF(board);
    return NULL;
}

/* Returns a plain int that is below `limit`, or else -1. A bool or a Player is no number. */
static int number_below(PyObject *given, int limit) {
    int overflow;
    long number = PyLong_CheckExact(given) ? PyLong_AsLongAndOverflow(given, &overflow) : -1;
    return 0 <= number && number < limit ? (int)number : -1;
}

/* Returns the number of a legal move in its plainest form, or else -1. */
static int plain_move(const Board *board, PyObject *given) {
    const Family *family = board->family;
    int move = number_below(given, family->grid.move_count);
    if (move < 0 || board->is_over != Py_False)
        return -1;
    int8_t buffer[TTT_MAX_CELLS];
    bool is_legal = family->game
                        ? family->game->is_legal(cells_of(board, buffer), board->extra, move)
                        : PySequence_Contains(board->legal_moves, given) == 1;
    return is_legal ? move : -1;
}

/* Has Python read an argument that is no plain number, or raise the error that explains it. */
static int read_in_python(PyObject *self, PyObject *method, PyObject *given, int limit) {
    PyObject *result = PyObject_CallMethodObjArgs(self, method, given, NULL);
    if (!result)
        return -1;
    int number = number_below(result, limit);
    if (number < 0)
        PyErr_Format(PyExc_SystemError, "Board.%U returned %R", method, result);
    Py_DECREF(result);
    return number;
}

static PyObject *board_play(PyObject *self, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords) {
    bool is_named = keywords && PyTuple_Size(keywords) > 0;
    if (is_named ? count != 0 || PyTuple_Size(keywords) != 1 ||
                       PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, 0), "move")
                 : count != 1)
        return PyErr_Format(PyExc_TypeError, "Board.play() takes one argument, 'move'");

    Board *board = (Board *)self;
    Family *family = board->family;
    int move = plain_move(board, args[0]);
    if (move < 0 && (move = read_in_python(self, LEGAL_MOVE, args[0], family->grid.move_count)) < 0)
        return NULL;
    if (family->game)
        return make_move(board, move);
    return PyObject_CallMethodObjArgs(self, AFTER, family->numbers[move], NULL);
}

/* ---- Reading a board ---- */

static PyObject *board_subscript(PyObject *self, PyObject *given) {
    Board *board = (Board *)self;
    int size = board->family->grid.size, cell = number_below(given, size);
    if (cell < 0 && (cell = read_in_python(self, CELL_NUMBER, given, size)) < 0)
        return NULL;
    return Py_NewRef(board->family->occupants[mark_at(board, cell)]);
}

static PyObject *board_cells(PyObject *self, PyObject *unused) {
    (void)unused;
    const Board *board = (Board *)self;
    int8_t buffer[TTT_MAX_CELLS];
    const char *cells = (const char *)cells_of(board, buffer);
    return PyBytes_FromStringAndSize(cells, board->family->grid.size);
}

/* Most searches never ask for the state, and it takes longer to make than a move. */
static PyObject *board_state(PyObject *self, void *closure) {
    (void)closure;
    Board *board = (Board *)self;
    PyObject *state = cache_get(self, &board->state);
    if (state)
        return state;
    /* The limited API makes a long int only from text. */
    char digits[TTT_MAX_CELLS + 1];
    int size = board->family->grid.size;
    for (int cell = 0; cell < size; cell++)
        digits[size - 1 - cell] = (char)('0' + mark_at(board, cell));
    digits[size] = '\0';
    return cache_setdefault(self, &board->state, PyLong_FromString(digits, NULL, 4));
}

static PyObject *board_is_draw(PyObject *self, void *closure) {
    (void)closure;
    const Board *board = (Board *)self;
    if (!board->is_over) /* the rules are still judging this board */
        return PyErr_Format(PyExc_AttributeError, "is_draw is not known yet");
    return PyBool_FromLong(board->is_over == Py_True && board->winner == Py_None);
}

static Py_hash_t board_hash(PyObject *self) {
    const Board *board = (Board *)self;
    const Py_ssize_t size = Py_SIZE(self);
    uint64_t hash = (uint64_t)board->extra << 2 | (uint64_t)mark_of(board->family, board->first);
    /* Eight bytes at a time. The last eight may overlap those before them. */
    for (Py_ssize_t byte = 0; byte < size + 8; byte += 8) {
        uint64_t word;
        memcpy(&word, board->cells + (byte < size - 8 ? byte : size - 8), sizeof word);
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + word;
    }
    hash ^= hash >> 32;
    return (Py_hash_t)((size_t)hash >> 1); /* never -1, which would mean an error */
}

static PyObject *board_compare(PyObject *self, PyObject *other, int operation) {
    if ((operation != Py_EQ && operation != Py_NE) || Py_TYPE(other) != Py_TYPE(self))
        return Py_NewRef(Py_NotImplemented);
    const Board *a = (Board *)self, *b = (Board *)other;
    bool is_equal = a->rules == b->rules && a->first == b->first && a->extra == b->extra &&
                    memcmp(a->cells, b->cells, (size_t)Py_SIZE(self)) == 0;
    return PyBool_FromLong(is_equal == (operation == Py_EQ));
}

/* ---- The type and the module ---- */

#define FIELD(name, type, doc) {#name, type, offsetof(Board, name), READONLY, doc}

static PyMemberDef members[] = {
    FIELD(extra, T_USHORT, "The number that some games keep beside the marks, or else 0."),
    FIELD(first, T_OBJECT_EX, "The `Player` who began."),
    FIELD(is_over, T_OBJECT_EX, "Whether the game has ended."),
    FIELD(legal_moves, T_OBJECT_EX,
          "The cells, or columns under gravity, that may be played, rising."),
    FIELD(rules, T_OBJECT_EX, "The `Rules` of the game."),
    FIELD(turn, T_OBJECT_EX, "The `Player` who is next, or would be after the end."),
    FIELD(winner, T_OBJECT_EX, "The `Player` who has won, or ``None``."),
    FIELD(winning_line, T_OBJECT_EX, "The first full one of `lines`, or ``()``."),
    {0},
};

static PyGetSetDef properties[] = {
    {"is_draw", board_is_draw, NULL, "Whether the game has ended without a winner.", NULL},
    {"state", board_state, NULL, "The marks in one integer, two bits a cell.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"play", (PyCFunction)(void (*)(void))board_play, METH_FASTCALL | METH_KEYWORDS,
     "play($self, move)\n--\n\n"
     "Return the board after a move: a cell, ``(row, col)``, or text such as ``\"b2\"``.\n\n"
     "Under gravity it is a column's number or letter. Raises `IllegalMoveError` if the move is\n"
     "taken, off the board or against the rules, or if the game is over."},
    {"_start", board_start, METH_VARARGS | METH_CLASS, NULL},
    {"_with_marks", board_with_marks, METH_VARARGS, NULL},
    {"_cells", board_cells, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, board_dealloc},
    {Py_tp_hash, board_hash},
    {Py_tp_richcompare, board_compare},
    {Py_mp_subscript, board_subscript},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    {0},
};

static PyType_Spec spec = {
    .name = "ttt.backends.c.native_board.BaseBoard",
    .basicsize = offsetof(Board, cells),
    .itemsize = 1,
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = slots,
};

/* A class statement would give Board the garbage collector's header and a slower destructor, and
 * Python would call its inherited `play` the slow way. That would slow every search. */
static PyType_Slot subtype_slots[] = {
    {Py_tp_dealloc, board_dealloc},
    {Py_tp_methods, methods},
    {0},
};

static PyType_Spec subtype_spec = {
    .name = "ttt.board.Board",
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, /* so that Board can explain its refusal */
    .slots = subtype_slots,
};

/* A class decorator: returns a leaner class with the same base and the same attributes. */
static PyObject *lean(PyObject *module, PyObject *given) {
    PyObject *base = PyObject_GetAttrString(module, "BaseBoard");
    PyObject *type = base ? PyType_FromSpecWithBases(&subtype_spec, base) : NULL;
    PyObject *attributes = type ? PyObject_GetAttrString(given, "__dict__") : NULL;
    PyObject *items = attributes ? PyMapping_Items(attributes) : NULL;
    for (Py_ssize_t i = 0; items && !PyErr_Occurred() && i < PyList_Size(items); i++) {
        PyObject *item = PyList_GetItem(items, i);
        PyObject_SetAttr(type, PyTuple_GetItem(item, 0), PyTuple_GetItem(item, 1));
    }
    if (PyErr_Occurred())
        Py_CLEAR(type);
    Py_XDECREF(items);
    Py_XDECREF(attributes);
    Py_XDECREF(base);
    return type;
}

static PyMethodDef functions[] = {{"lean", lean, METH_O, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "native_board", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit_native_board(void) {
    if (!(AFTER = PyUnicode_InternFromString("_after")) ||
        !(CELL_NUMBER = PyUnicode_InternFromString("_cell_number")) ||
        !(JUDGE = PyUnicode_InternFromString("_judge")) ||
        !(LEGAL_MOVE = PyUnicode_InternFromString("_legal_move")) ||
        !(TO_BYTES = PyUnicode_InternFromString("to_bytes")) ||
        !(LITTLE = PyUnicode_InternFromString("little")))
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&spec) : NULL;
    if (!type || PyModule_AddObjectRef(module, "BaseBoard", type) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
#ifdef Py_GIL_DISABLED
    if (module)
        PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
