#include "prover/geometry.h"

#include "mnk/minmax.h"

static Bitboard run_of(int first, int step, int length) {
    Bitboard cells = 0;
    for (int i = 0; i < length; i++)
        cells |= bit(first + i * step);
    return cells;
}

static void add_direction(Geometry *geometry, const ttt_rules *rules, int d) {
    Bitboard starts = 0;
    for (int cell = 0; cell < rules->size; cell++)
        starts |= rules->reach[cell][d].ahead == rules->k - 1 ? bit(cell) : 0;
    if (starts)
        geometry->directions[geometry->direction_count++] =
            (Direction){rules->steps[d], run_of(0, rules->steps[d], rules->k), starts};
}

static void add_swap(Mirror *mirror, Bitboard mask, int distance) {
    int i = 0;
    while (i < mirror->count && mirror->distances[i] != distance)
        i++;
    mirror->masks[i] |= mask;
    mirror->distances[i] = distance;
    mirror->count += i == mirror->count;
}

static void init_flat(Geometry *geometry, const ttt_rules *rules) {
    static const int ORDER[TTT_DIRECTIONS] = {0, 1, 3, 2}; /* with which the search was tuned */
    for (int i = 0; i < TTT_DIRECTIONS; i++)
        add_direction(geometry, rules, ORDER[i]);

    const int rows = rules->rows, cols = rules->cols;
    Mirror *mirrors = geometry->mirrors;
    geometry->mirror_count = rows == cols ? 3 : 2;
    geometry->symmetry_count = 1 << geometry->mirror_count;
    for (int row = 0; row < rows / 2; row++)
        add_swap(&mirrors[0], run_of(row * cols, 1, cols), (rows - 1 - 2 * row) * cols);
    for (int col = 0; col < cols / 2; col++)
        add_swap(&mirrors[1], run_of(col, cols, rows), cols - 1 - 2 * col);
    for (int col = 1; rows == cols && col < cols; col++)
        add_swap(&mirrors[2], run_of(col, cols + 1, cols - col), col * (cols - 1));
}

static int cube_cell(int n, int layer, int row, int col) { return (layer * n + row) * n + col; }

/* A line crosses the whole cube, so a coordinate that changes along it starts at an edge. */
static bool can_start(int n, int coordinate, int change) {
    return !change || coordinate == (change > 0 ? 0 : n - 1);
}

static void add_cube_direction(Geometry *geometry, int n, int deeper, int down, int right) {
    const int step = cube_cell(n, deeper, down, right);
    Direction direction = {step, run_of(0, step, n), 0};
    for (int start = 0; start < n * n * n; start++) {
        if (!can_start(n, start / (n * n), deeper) || !can_start(n, start / n % n, down) ||
            !can_start(n, start % n, right))
            continue;
        direction.starts |= bit(start);
        for (int i = 0; i < n; i++) {
            Bitboard *line = geometry->lines_through[start + i * step];
            while (*line)
                line++;
            *line = direction.pattern << start;
        }
    }
    geometry->directions[geometry->direction_count++] = direction;
}

/* The last two mirrors each exchange the layers with another axis. No symmetry needs both. */
static void add_cube_mirrors(Geometry *geometry, int n) {
    static const int SWAP_INNER[4] = {0, 2, 1, 3};
    const int first = n == 4 ? 0 : 2;
    geometry->mirror_count = MAX_MIRRORS - first;
    geometry->symmetry_count = n == 4 ? 192 : 48;
    for (int cell = 0; cell < n * n * n; cell++) {
        const int layer = cell / (n * n), row = cell / n % n, col = cell % n;
        const int images[MAX_MIRRORS] = {
            /* Only Qubic has the first two, which turn it inside out. */
            cube_cell(n, SWAP_INNER[layer], SWAP_INNER[row], SWAP_INNER[col]),
            cube_cell(n, layer ^ 1, row ^ 1, col ^ 1),
            cube_cell(n, n - 1 - layer, row, col),
            cube_cell(n, layer, n - 1 - row, col),
            cube_cell(n, layer, row, n - 1 - col),
            cube_cell(n, layer, col, row),
            cube_cell(n, row, layer, col),
            cube_cell(n, col, row, layer),
        };
        for (int i = first; i < MAX_MIRRORS; i++)
            if (images[i] > cell)
                add_swap(&geometry->mirrors[i - first], bit(cell), images[i] - cell);
    }
}

static void init_cube(Geometry *geometry, int n) {
    for (int deeper = 0; deeper <= 1; deeper++)
        for (int down = -1; down <= 1; down++)
            for (int right = -1; right <= 1; right++)
                if (cube_cell(n, deeper, down, right) > 0) /* one of each two opposite directions */
                    add_cube_direction(geometry, n, deeper, down, right);
    add_cube_mirrors(geometry, n);
}

void ttt_geometry_init(Geometry *geometry, const ttt_rules *rules) {
    *geometry = (Geometry){.k = rules->k,
                           .cells = UINT64_MAX >> (MAX_CELLS - rules->size),
                           .is_cube = rules->layers > 1};
    if (geometry->is_cube)
        init_cube(geometry, rules->layers);
    else
        init_flat(geometry, rules);
}

bool ttt_geometry_has_line(const Geometry *geometry, Bitboard cells) {
    for (int d = 0; d < geometry->direction_count; d++)
        if (starts_within(&geometry->directions[d], geometry->k, cells))
            return true;
    return false;
}

static Bitboard reflected(const Mirror *mirror, Bitboard cells) {
    Bitboard changes = 0;
    for (int i = 0; i < mirror->count; i++) {
        Bitboard unequal = (cells ^ cells >> mirror->distances[i]) & mirror->masks[i];
        changes |= unequal | unequal << mirror->distances[i];
    }
    return cells ^ changes;
}

Bitboard ttt_geometry_image(const Geometry *geometry, int symmetry, Bitboard cells) {
    for (int i = 0; symmetry >> i; i++)
        cells = symmetry >> i & 1 ? reflected(&geometry->mirrors[i], cells) : cells;
    return cells;
}

Bitboard ttt_geometry_preimage(const Geometry *geometry, int symmetry, Bitboard cells) {
    for (int i = geometry->mirror_count; i--;)
        cells = symmetry >> i & 1 ? reflected(&geometry->mirrors[i], cells) : cells;
    return cells;
}

void ttt_geometry_images(const Geometry *geometry, Bitboard cells,
                         Bitboard images[MAX_SYMMETRIES]) {
    images[0] = cells;
    for (int i = 0, done = 1; done < geometry->symmetry_count; i++, done *= 2)
        for (int symmetry = 0; symmetry < min_int(done, geometry->symmetry_count - done);
             symmetry++)
            images[done + symmetry] = reflected(&geometry->mirrors[i], images[symmetry]);
}
