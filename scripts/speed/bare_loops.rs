//! The baselines that show how fast each game can be played at all: one loop on one thread, with no
//! players, checks or records.
//!
//! `bare_loops connect4|racko GAMES` prints the games a second, and the share that the first seat won.

use std::env;
use std::error::Error;
use std::time::Instant;

use rand::Rng;
use rand_pcg::Pcg64Mcg;

const COLUMNS: usize = 7;
const ROWS: usize = 6;
const CARDS: usize = 60;
const SLOTS: usize = 10;
const MOST_TURNS: usize = 400;

/// A number below `limit`, by one multiplication. Its bias is too small to matter here.
fn below(rng: &mut Pcg64Mcg, limit: usize) -> usize {
    ((u128::from(rng.next_u64()) * limit as u128) >> 64) as usize
}

/// Plays random moves on a bitboard, and says whether the first seat won.
fn connect4(rng: &mut Pcg64Mcg) -> bool {
    const ABOVE_THE_TOP: u64 = 0x0408_1020_4081 << ROWS;
    // The lowest free cell of each column that is still open.
    let mut free: [u64; COLUMNS] = std::array::from_fn(|column| 1 << (column * (ROWS + 1)));
    let (mut open, mut discs, mut others) = (COLUMNS, 0, 0);
    for ply in 0..COLUMNS * ROWS {
        let pick = below(rng, open);
        discs |= free[pick];
        free[pick] *= 2;
        if free[pick] & ABOVE_THE_TOP > 0 {
            open -= 1;
            free[pick] = free[open];
        }
        let fours = [1, ROWS, ROWS + 1, ROWS + 2].into_iter().fold(0, |fours, step| {
            let pairs: u64 = discs & (discs >> step);
            fours | (pairs & (pairs >> (2 * step)))
        });
        if fours > 0 {
            return ply % 2 == 0;
        }
        (discs, others) = (others, discs);
    }
    false
}

/// Plays a round between two `slots` players, and says whether the first seat won.
fn racko(rng: &mut Pcg64Mcg) -> bool {
    // Cards count from 0 here. A table is quicker than dividing.
    static SLOT_OF: [u8; 256] = {
        let (mut table, mut card) = ([0; 256], 0);
        while card < CARDS {
            table[card] = (card * SLOTS / CARDS) as u8;
            card += 1;
        }
        table
    };
    let slot_of = |card: u8| usize::from(SLOT_OF[usize::from(card)]);

    let mut stock: [u8; CARDS] = std::array::from_fn(|card| card as u8);
    (1..CARDS).rev().for_each(|last| stock.swap(last, below(rng, last + 1)));
    let mut racks: [[u8; SLOTS]; 2] =
        std::array::from_fn(|seat| std::array::from_fn(|slot| stock[seat * SLOTS + slot]));
    // The stock is drawn from `next` up to `end`. The discards lie under `top`.
    let (mut top, mut next, mut end) = (stock[2 * SLOTS], 2 * SLOTS + 1, CARDS);
    let (mut discards, mut buried) = ([0; CARDS], 0);

    for turn in 0..MOST_TURNS {
        let rack = &mut racks[turn % 2];
        let helps = |rack: &[u8; SLOTS], card| slot_of(rack[slot_of(card)]) != slot_of(card);
        if !helps(rack, top) {
            (discards[buried], top) = (top, stock[next]);
            (buried, next) = (buried + 1, next + 1);
        }
        if helps(rack, top) {
            top = std::mem::replace(&mut rack[slot_of(top)], top);
        }
        if rack.is_sorted() {
            return turn % 2 == 0;
        }
        if next == end {
            discards[buried] = top;
            (stock, top, next, end, buried) = (discards, discards[0], 1, buried + 1, 0);
        }
    }
    false
}

fn time(games: u32, play: impl Fn(&mut Pcg64Mcg) -> bool) {
    let (mut rng, start) =
        (Pcg64Mcg::new(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835), Instant::now());
    let wins = (0..games).filter(|_| play(&mut rng)).count();
    let games = f64::from(games);
    println!("{:.0} {:.4}", games / start.elapsed().as_secs_f64(), wins as f64 / games);
}

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [game, games] if game == "connect4" => time(games.parse()?, connect4),
        [game, games] if game == "racko" => time(games.parse()?, racko),
        _ => return Err("usage: bare_loops connect4|racko GAMES".into()),
    }
    Ok(())
}
