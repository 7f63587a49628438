// A Connect 4 bot. It plays at random, and leans towards the centre.
//
// Edit choose, and try it with:  parlour check connect4 bot.c
// Standard output is for answers alone, so print anything else with fprintf(stderr, ...).

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 127, MOST_COLUMNS = 16, MOST_CELLS = 127 };

typedef struct {
    int seat;                           // 1 moves first.
    int rows, columns, inarow;          // 6, 7 and 4 in Connect 4.
    int board[MOST_ROWS][MOST_COLUMNS]; // board[0] is the top row. A cell is 0, or a disc's seat.
    int legal[MOST_COLUMNS];            // The columns that have room. They count from 1.
    int legal_count;
} Turn;

// Picks one of turn->legal. rand() is the same whenever this game is played.
static int choose(const Turn *turn) {
    int first = turn->legal[rand() % turn->legal_count];
    int second = turn->legal[rand() % turn->legal_count];
    int ends = turn->columns + 1;
    return abs(2 * first - ends) <= abs(2 * second - ends) ? first : second;
}

// ---- The rest speaks Parlour's bot protocol, and needs no change. ----

static const char *const WORDS[] = {NULL};
static int read_values(const char *message, const char *key, void *values, size_t size);

static void read_start(const char *message, Turn *turn) {
    read_values(message, "seat", &turn->seat, sizeof turn->seat);
    turn->rows = 6, turn->columns = 7, turn->inarow = 4;
    read_values(message, "rows", &turn->rows, sizeof turn->rows);
    read_values(message, "columns", &turn->columns, sizeof turn->columns);
    read_values(message, "inarow", &turn->inarow, sizeof turn->inarow);
}

static void read_turn(const char *message, Turn *turn) {
    int cells[MOST_CELLS];
    int count = read_values(message, "board", cells, sizeof cells);
    for (int at = 0; at < count; at++) turn->board[at / turn->columns][at % turn->columns] = cells[at];
    turn->legal_count = read_values(message, "legal", turn->legal, sizeof turn->legal);
}
