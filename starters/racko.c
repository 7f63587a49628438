// A Rack-O bot. It gives each slot a tenth of the deck.
//
// Edit choose, and try it with:  parlour check racko bot.c
// Standard output is for answers alone, so print anything else with fprintf(stderr, ...).

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The decisions, and the actions other than a slot.
enum { DRAW = 1000, PLACE, DECLARE, STOCK, TAKE, DISCARD, OUT, ON };

typedef struct {
    int seat, cards;  // The bot's seat, from 1, and the size of the deck.
    int decision;     // DRAW, PLACE or DECLARE.
    int rack[10];     // rack[0] is slot 1.
    int drawn;        // The card to place, or 0.
    int top_discard;  // 0 if there is none.
    int discards[60]; // From the bottom of the pile up.
    int discards_count, stock_size;
    int legal[11];
    int legal_count;
} Turn;

static int home(const Turn *turn, int card) { return 1 + (card - 1) * 10 / turn->cards; }

static int wants(const Turn *turn, int card) {
    return home(turn, turn->rack[home(turn, card) - 1]) != home(turn, card);
}

// Picks one of turn->legal: STOCK or TAKE; a slot from 1 to 10, or DISCARD; OUT or ON.
// rand() is the same whenever this game is played.
static int choose(const Turn *turn) {
    if (turn->decision == DRAW) return wants(turn, turn->top_discard) ? TAKE : STOCK;
    if (turn->decision == PLACE) return wants(turn, turn->drawn) ? home(turn, turn->drawn) : DISCARD;
    return OUT;
}

// ---- The rest speaks Parlour's bot protocol, and needs no change. ----

static const char *const WORDS[] = {"draw", "place", "declare", "stock", "take", "discard", "out", "on", NULL};
static int read_values(const char *message, const char *key, void *values, size_t size);

static void read_start(const char *message, Turn *turn) {
    read_values(message, "seat", &turn->seat, sizeof turn->seat);
    read_values(message, "cards", &turn->cards, sizeof turn->cards);
}

static void read_turn(const char *message, Turn *turn) {
    read_values(message, "decision", &turn->decision, sizeof turn->decision);
    read_values(message, "rack", turn->rack, sizeof turn->rack);
    read_values(message, "drawn", &turn->drawn, sizeof turn->drawn);
    read_values(message, "top_discard", &turn->top_discard, sizeof turn->top_discard);
    read_values(message, "stock_size", &turn->stock_size, sizeof turn->stock_size);
    turn->discards_count = read_values(message, "discards", turn->discards, sizeof turn->discards);
    turn->legal_count = read_values(message, "legal", turn->legal, sizeof turn->legal);
}
