use crate::dice::Dice;
use crate::games::connect4::bits::{self, HEIGHT, WIDTH};
use crate::games::connect4::{Column, Connect4, View};
use crate::player::{Player, Stop};

const LAST_CELL: u64 = bits::cell(WIDTH - 1, HEIGHT - 1);

/// The baseline: win if it can, else block, else anything; at random within each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tactical;

impl Player<Connect4> for Tactical {
    #[inline(always)]
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        let board = view.board();
        let blocks = board.blocking_moves();
        if board.has_winning_move() || blocks.count_ones() > 1 {
            std::hint::cold_path();
            return Ok(Column::pick(board.urgent_moves(), dice));
        }
        // Whether there is a line to block is too erratic for the processor to predict.
        let (any, block) = (dice.pick(board.legal_moves()), Column::of_cell(blocks | LAST_CELL));
        Ok(std::hint::select_unpredictable(blocks == 0, any, block))
    }
}
