// A Connect 4 bot. It plays at random, and leans towards the centre.
//
// Edit choose, and try it with:  parlour check connect4 bot.js
// Standard output is for answers alone, so print anything else with console.error.
"use strict";

// Picks one of turn.legal, the columns that have room. They count from 1.
//
// turn.view.board[0] is the top row. A cell is 0, or the seat of its disc, like turn.seat.
// turn.random() is like Math.random(), but the same whenever this game is played.
function choose(turn) {
  const pick = () => turn.legal[Math.floor(turn.random() * turn.legal.length)];
  const [first, second] = [pick(), pick()];
  const centre = (turn.view.board[0].length + 1) / 2;
  return Math.abs(first - centre) <= Math.abs(second - centre) ? first : second;
}
