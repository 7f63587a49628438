//! The geometries: Connect 4's own, which is fixed at compile time, and those that a spec chooses.

use std::fmt::Debug;
use std::hash::Hash;

use super::bits::Bits;
use super::column::Column;
use super::geometry::{Array, Geometry};
use crate::error::{Error, Result};

/// A geometry that games are played on.
pub trait Variant: Geometry + Eq + Hash {
    /// Room for every move of a game. A power of two spares each move a bounds check.
    type Moves: Array<Column> + Debug + Eq + Send + Sync;

    /// Whether a spec chooses the size.
    const IS_CHOSEN: bool;

    /// The geometry of `shape`, which this type must allow.
    fn of(shape: Shape) -> Self;

    fn shape(self) -> Shape;

    /// The same board in a quicker form, if there is one.
    #[inline(always)]
    fn narrowed(self) -> Option<Fours<16>> {
        None
    }
}

/// The board of Connect 4: seven columns, six rows, and four in a line to win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Classic;

impl Classic {
    pub(crate) const COLUMNS: usize = 7;
    pub(crate) const ROWS: usize = 6;
    pub(super) const STRIDE: usize = Classic::ROWS + 1;
    pub(super) const BOTTOM_ROW: u64 = Shape::CLASSIC.geometry.bottom_row as u64;

    /// The cells of each column, and none for those beyond the board.
    pub(super) const CELLS_OF: [u64; Column::MOST] = {
        let (mut cells, mut column) = ([0; Column::MOST], 0);
        while column < Classic::COLUMNS {
            cells[column] = COLUMN_CELLS[Classic::ROWS][column] as u64;
            column += 1;
        }
        cells
    };
}

impl Geometry for Classic {
    type Bits = u64;
    type Lanes<T: Copy> = [T; 8];

    const LANES: usize = 8;
    const IS_VECTORISED: bool = true;

    #[inline(always)]
    fn columns(self) -> usize {
        Classic::COLUMNS
    }

    #[inline(always)]
    fn rows(self) -> usize {
        Classic::ROWS
    }

    #[inline(always)]
    fn inarow(self) -> usize {
        4
    }

    #[inline(always)]
    fn bottom_row(self) -> u64 {
        Classic::BOTTOM_ROW
    }

    #[inline(always)]
    fn all_cells(self) -> u64 {
        Shape::CLASSIC.geometry.all_cells as u64
    }

    #[inline(always)]
    fn cells_of_index(self, index: usize) -> u64 {
        // A load is quicker than a multiplication and a shift by a variable.
        Classic::CELLS_OF[index]
    }
}

impl Variant for Classic {
    type Moves = [Column; 64];

    const IS_CHOSEN: bool = false;

    #[inline]
    fn of(shape: Shape) -> Classic {
        assert_eq!(shape, Shape::CLASSIC);
        Classic
    }

    #[inline(always)]
    fn shape(self) -> Shape {
        Shape::CLASSIC
    }
}

/// A size that is known at run time, of up to `LANES` columns. `IS_FOUR` fixes the length of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Measured<B, const LANES: usize, const IS_FOUR: bool> {
    bottom_row: B,
    all_cells: B,
    columns: u8,
    rows: u8,
    inarow: u8,
}

/// Four in a line on a board of up to 64 bits, which vector instructions can search.
pub type Fours<const LANES: usize> = Measured<u64, LANES, true>;
/// Any board at all.
pub(super) type Wide = Measured<u128, { Column::MOST }, false>;

impl<B: Bits, const LANES: usize, const IS_FOUR: bool> Geometry for Measured<B, LANES, IS_FOUR> {
    type Bits = B;
    type Lanes<T: Copy> = [T; LANES];

    const LANES: usize = LANES;
    const IS_VECTORISED: bool = IS_FOUR;

    #[inline(always)]
    fn columns(self) -> usize {
        self.columns.into()
    }

    #[inline(always)]
    fn rows(self) -> usize {
        self.rows.into()
    }

    #[inline(always)]
    fn inarow(self) -> usize {
        if IS_FOUR { 4 } else { self.inarow.into() }
    }

    #[inline(always)]
    fn bottom_row(self) -> B {
        self.bottom_row
    }

    #[inline(always)]
    fn all_cells(self) -> B {
        self.all_cells
    }
}

/// The size of a board of Connect X, and the length of the line that wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    geometry: Wide,
    /// Whether the board, and every shift along a line, fits in 64 bits.
    is_narrow: bool,
}

impl Shape {
    /// Seven columns, six rows, and four in a line.
    pub const CLASSIC: Shape = Shape::unchecked(Classic::COLUMNS, Classic::ROWS, 4);

    pub(crate) const MOST_BITS: usize = u128::BITS as usize;

    /// A board on which `inarow` discs in a line win.
    ///
    /// # Errors
    /// Unless there are 1 to 16 columns, `columns × (rows + 1)` is at most 128, and `inarow` is 2 to 127.
    pub fn new(columns: usize, rows: usize, inarow: usize) -> Result<Shape> {
        let within = |name: &str, value: usize, least: usize, most: usize| {
            let fault = || Error::usage(format!("{name} must be {least} to {most}, not {value}"));
            (least..=most).contains(&value).then_some(()).ok_or_else(fault)
        };
        within("columns", columns, 1, Column::MOST)?;
        within("inarow", inarow, 2, Shape::MOST_BITS - 1)?;
        let name = format!("columns × (rows + 1) is at most 128, so with columns={columns}, rows");
        within(&name, rows, 1, Shape::MOST_BITS / columns - 1)?;
        Ok(Shape::unchecked(columns, rows, inarow))
    }

    const fn unchecked(columns: usize, rows: usize, inarow: usize) -> Shape {
        let (mut bottom_row, mut column) = (0, 0);
        while column < columns {
            bottom_row |= 1 << (column * (rows + 1));
            column += 1;
        }
        let is_narrow = columns * (rows + 1) <= 64 && (inarow - 1) * (rows + 2) < 64;
        let all_cells = (bottom_row << rows) - bottom_row;
        let (columns, rows, inarow) = (columns as u8, rows as u8, inarow as u8);
        Shape { geometry: Measured { bottom_row, all_cells, columns, rows, inarow }, is_narrow }
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.geometry.columns()
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.geometry.rows()
    }

    /// The number of discs in a line that wins.
    pub fn inarow(self) -> usize {
        self.geometry.inarow()
    }

    /// The column with this number, counting from 1 on the left.
    pub fn column(self, number: usize) -> Option<Column> {
        self.all_columns().nth(number.checked_sub(1)?)
    }

    /// The spec of the game on this board.
    pub(crate) fn spec(self) -> String {
        let Measured { columns, rows, inarow, .. } = self.geometry;
        match self {
            Shape::CLASSIC => "connect4".to_owned(),
            _ => format!("connectx:columns={columns},rows={rows},inarow={inarow}"),
        }
    }

    pub(super) fn wide(self) -> Wide {
        self.geometry
    }

    /// This geometry in 64 bits, if the type allows it.
    #[inline(always)]
    pub(super) fn narrow<const LANES: usize, const IS_FOUR: bool>(
        self,
    ) -> Option<Measured<u64, LANES, IS_FOUR>> {
        let Measured { bottom_row, all_cells, columns, rows, inarow } = self.geometry;
        let fits = self.is_narrow && self.columns() <= LANES && (inarow == 4 || !IS_FOUR);
        let (bottom_row, all_cells) = (bottom_row.cast(), all_cells.cast());
        fits.then_some(Measured { bottom_row, all_cells, columns, rows, inarow })
    }
}

/// For each number of rows, the cells of each column.
static COLUMN_CELLS: [[u128; Column::MOST]; Shape::MOST_BITS] = {
    let (mut cells, mut entry) = ([[0; Column::MOST]; Shape::MOST_BITS], 0);
    while entry < Shape::MOST_BITS * Column::MOST {
        let (rows, column) = (entry / Column::MOST, entry % Column::MOST);
        cells[rows][column] = ((1_u128 << rows) - 1).unbounded_shl((column * (rows + 1)) as u32);
        entry += 1;
    }
    cells
};

impl Default for Shape {
    fn default() -> Shape {
        Shape::CLASSIC
    }
}

impl Geometry for Shape {
    type Bits = u128;
    type Lanes<T: Copy> = [T; Column::MOST];

    const LANES: usize = Column::MOST;
    const IS_VECTORISED: bool = false;

    #[inline(always)]
    fn columns(self) -> usize {
        self.geometry.columns()
    }

    #[inline(always)]
    fn rows(self) -> usize {
        self.geometry.rows()
    }

    #[inline(always)]
    fn inarow(self) -> usize {
        self.geometry.inarow()
    }

    #[inline(always)]
    fn bottom_row(self) -> u128 {
        self.geometry.bottom_row
    }

    #[inline(always)]
    fn all_cells(self) -> u128 {
        self.geometry.all_cells
    }

    #[inline(always)]
    fn cells_of(self, column: Column) -> u128 {
        // A load is quicker than a shift of two words.
        COLUMN_CELLS[self.rows() % Shape::MOST_BITS][column.index()] & self.all_cells()
    }

    #[inline(always)]
    fn has_line(self, discs: u128) -> bool {
        match self.narrowed() {
            Some(narrow) => narrow.has_line(discs.cast()),
            None => self.geometry.has_line(discs),
        }
    }

    #[inline]
    fn winning_cells(self, discs: u128, occupied: u128) -> u128 {
        match self.narrowed() {
            Some(narrow) => narrow.winning_cells(discs.cast(), occupied.cast()).into(),
            None => self.geometry.winning_cells(discs, occupied),
        }
    }
}

impl Variant for Shape {
    type Moves = [Column; Shape::MOST_BITS];

    const IS_CHOSEN: bool = true;

    #[inline]
    fn of(shape: Shape) -> Shape {
        shape
    }

    #[inline(always)]
    fn shape(self) -> Shape {
        self
    }

    #[inline(always)]
    fn narrowed(self) -> Option<Fours<16>> {
        self.narrow()
    }
}
