// A Connect 4 bot. It plays at random, and leans towards the centre.
//
// Edit choose, and try it with:  parlour check connect4 bot.c
// Standard output is for answers alone, so print anything else with fprintf(stderr, ...).

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 6, COLUMNS = 7 };

typedef struct {
    int seat;                 // 1 moves first.
    int board[ROWS][COLUMNS]; // board[0] is the top row. A cell is 0, or the seat of its disc.
    int legal[COLUMNS];       // The columns that have room. They count from 1.
    int legal_count;
} Turn;

// Picks one of turn->legal. rand() is the same whenever this game is played.
static int choose(const Turn *turn) {
    int first = turn->legal[rand() % turn->legal_count];
    int second = turn->legal[rand() % turn->legal_count];
    return abs(first - 4) <= abs(second - 4) ? first : second;
}

// ---- The rest speaks Parlour's bot protocol, and needs no change. ----

static const char *const WORDS[] = {NULL};
static int read_values(const char *message, const char *key, void *values, size_t size);

static void read_start(const char *message, Turn *turn) {
    read_values(message, "seat", &turn->seat, sizeof turn->seat);
}

static void read_turn(const char *message, Turn *turn) {
    read_values(message, "board", turn->board, sizeof turn->board);
    turn->legal_count = read_values(message, "legal", turn->legal, sizeof turn->legal);
}
