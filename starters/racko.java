// A Rack-O bot. It gives each slot a tenth of the deck.
//
// Edit choose, and try it with:  parlour check racko Bot.java
// Standard output is for answers alone, so print anything else with System.err.

import java.io.*;
import java.util.*;
import java.util.function.*;

public class Bot {
    /** Picks one of turn.legal: a word, or a slot from 1 to 10. */
    static Object choose(Turn turn) {
        if (turn.decision.equals("draw")) return wants(turn, turn.topDiscard) ? "take" : "stock";
        if (turn.decision.equals("place")) return wants(turn, turn.drawn) ? home(turn, turn.drawn) : "discard";
        return "out";
    }

    static int home(Turn turn, int card) {
        return 1 + (card - 1) * 10 / turn.cards;
    }

    static boolean wants(Turn turn, int card) {
        return home(turn, turn.rack[home(turn, card) - 1]) != home(turn, card);
    }

    public static void main(String[] arguments) throws IOException {
        Protocol.serve(Bot::choose);
    }
}

class Turn {
    /** The bot's seat, from 1, and the size of the deck. */
    final int seat, cards;
    /** "draw", "place" or "declare". */
    final String decision;
    /** rack[0] is slot 1. The discards are from the bottom of the pile up. */
    final int[] rack, discards;
    /** The card to place and the top discard are 0 if there is none. */
    final int drawn, topDiscard, stockSize;
    /** The actions to choose from, and what has happened in the open since the last decision. */
    final List<?> legal, events;
    /** Dice that are the same whenever this game is played. */
    final Random random;

    Turn(Map<?, ?> start, Map<?, ?> message, Random random) {
        Map<?, ?> view = (Map<?, ?>) message.get("view");
        this.seat = Protocol.number(start.get("seat"));
        this.cards = Protocol.number(((Map<?, ?>) start.get("rules")).get("cards"));
        this.decision = (String) view.get("decision");
        this.rack = Protocol.numbers(view.get("rack"));
        this.discards = Protocol.numbers(view.get("discards"));
        this.drawn = Protocol.number(view.get("drawn"));
        this.topDiscard = Protocol.number(view.get("top_discard"));
        this.stockSize = Protocol.number(view.get("stock_size"));
        this.legal = (List<?>) message.get("legal");
        this.events = (List<?>) message.get("events");
        this.random = random;
    }
}
