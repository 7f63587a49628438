// A Connect 4 bot. It plays at random, and leans towards the centre.
//
// Edit choose, and try it with:  parlour check connect4 Bot.java
// Standard output is for answers alone, so print anything else with System.err.

import java.io.*;
import java.util.*;
import java.util.function.*;

public class Bot {
    /** Picks one of turn.legal. */
    static int choose(Turn turn) {
        int first = turn.legal[turn.random.nextInt(turn.legal.length)];
        int second = turn.legal[turn.random.nextInt(turn.legal.length)];
        double centre = (turn.board[0].length + 1) / 2.0;
        return Math.abs(first - centre) <= Math.abs(second - centre) ? first : second;
    }

    public static void main(String[] arguments) throws IOException {
        Protocol.serve(Bot::choose);
    }
}

class Turn {
    /** 1 moves first. */
    final int seat;
    /** board[0] is the top row. A cell is 0, or the seat of its disc. */
    final int[][] board;
    /** The columns that have room. They count from 1. */
    final int[] legal;
    /** Dice that are the same whenever this game is played. */
    final Random random;

    Turn(Map<?, ?> start, Map<?, ?> message, Random random) {
        List<?> rows = (List<?>) ((Map<?, ?>) message.get("view")).get("board");
        this.seat = Protocol.number(start.get("seat"));
        this.board = new int[rows.size()][];
        for (int row = 0; row < board.length; row++) board[row] = Protocol.numbers(rows.get(row));
        this.legal = Protocol.numbers(message.get("legal"));
        this.random = random;
    }
}
