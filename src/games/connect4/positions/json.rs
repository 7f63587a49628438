//! The positions in a JSON value.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::cells::Row;
use super::entry::{EMPTY_BOARD, Entry, Fault};
use super::grid;
use super::header::{is_position_key, key};
use super::spelling::Spelling;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Geometry, State};
use crate::text::quoted;

pub(super) enum Record {
    /// An object's values by their keys, with those of nested objects as `view.moves`.
    Named(Vec<(String, String)>),
    Unnamed(Row),
    /// A position of a Kaggle episode.
    Step(Box<State<Shape>>),
}

/// Whether a line starts a JSON value, and not a title in brackets.
pub(super) fn starts_value(line: &str) -> bool {
    let mut characters = line.trim_start().chars();
    match characters.next() {
        Some('[') => !characters.next().is_some_and(char::is_alphabetic),
        first => first == Some('{'),
    }
}

/// The records of `value`, which may be one or a list of them. `chosen` is the positions' key.
pub(super) fn records(
    value: &Value,
    chosen: Option<&str>,
    shape: Shape,
) -> Result<Vec<Record>, Fault> {
    let members = match value {
        Value::Object(object) => {
            check_rules(object, shape)?;
            if let Some(Value::Array(steps)) = object.get("steps") {
                return episode(steps, shape);
            }
            match inner_list(object, chosen)? {
                Some(members) => members,
                None => return Ok(vec![Record::Named(fields(object))]),
            }
        }
        Value::Array(members) if members.is_empty() || !is_one_position(members, shape) => members,
        _ => return Ok(vec![Record::Unnamed(vec![text(value)])]),
    };
    let of_member = |member: &Value| match member {
        Value::Array(cells) if !is_one_position(cells, shape) => {
            Ok(vec![Record::Unnamed(cells.iter().map(text).collect())])
        }
        Value::Array(_) => Ok(vec![Record::Unnamed(vec![text(member)])]),
        _ => records(member, chosen, shape),
    };
    members.iter().map(of_member).flatten_ok().collect()
}

/// The list of positions that `object` wraps, as Parlour's results do.
fn inner_list<'a>(
    object: &'a Map<String, Value>,
    chosen: Option<&str>,
) -> Result<Option<&'a Vec<Value>>, Fault> {
    let is_position =
        |name: &String| chosen.map_or(is_position_key(&key(name)), |it| key(it) == key(name));
    let lists = object.iter().filter_map(|(name, value)| {
        let members = value.as_array()?;
        let holds_positions = match members.first()? {
            // A number under the key `positions` is a count, not a position.
            Value::Object(first) => first
                .iter()
                .any(|(name, it)| is_position(name) && !(it.is_number() && name == "positions")),
            _ => ["positions", "openings"].contains(&key(name).as_str()),
        };
        holds_positions.then_some((name, members))
    });
    let list = lists.at_most_one().map_err(|lists| {
        let names = lists.map(|(name, _)| quoted(name)).join(" and ");
        Fault::Json(format!("{names} are each a list of positions; keep one"))
    })?;
    Ok(list.map(|(_, members)| members))
}

/// Whether `members` are the moves or the cells of one position, or the rows of one board.
fn is_one_position(members: &[Value], shape: Shape) -> bool {
    let (columns, rows) = (shape.columns(), shape.rows());
    let is_small = |it: &Value| {
        it.as_f64()
            .is_some_and(|number| number.abs() < 10.0 || number <= columns as f64 && number > 0.0)
    };
    let is_row = |row: &Value| {
        row.as_array().is_some_and(|it| it.iter().all(|cell| grid::is_symbol(&text(cell))))
    };
    members.iter().all(is_small)
        || [rows, columns].contains(&members.len())
            && members.iter().all(|it| {
                is_row(it) && it.as_array().is_some_and(|row| row.len() <= columns.max(rows))
            })
}

fn fields(object: &Map<String, Value>) -> Vec<(String, String)> {
    let field = |(name, value): (&String, &Value)| match value {
        Value::Object(inner) => {
            fields(inner).into_iter().map(|(key, text)| (format!("{name}.{key}"), text)).collect()
        }
        _ => vec![(name.clone(), text(value))],
    };
    object.iter().flat_map(field).collect()
}

/// `value` as a cell of CSV would hold it.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.is_empty() => EMPTY_BOARD.to_owned(),
        Value::String(text) => text.trim().to_owned(),
        _ => value.to_string(),
    }
}

/// Checks any stated board size against `shape`. Two sizes may have the same number of cells.
fn check_rules(object: &Map<String, Value>, shape: Shape) -> Result<(), Fault> {
    let rules = ["configuration", "config"].iter().find_map(|&it| object.get(it)?.as_object());
    for (name, usual) in
        [("columns", shape.columns()), ("rows", shape.rows()), ("inarow", shape.inarow())]
    {
        let given = rules.unwrap_or(object).get(name).and_then(Value::as_u64);
        if let Some(given) = given.filter(|&given| given != usual as u64) {
            return Err(Fault::Json(format!(
                "'{name}' is {given}, but in {} it is {usual}; name the game as connectx:{name}={given}",
                shape.spec()
            )));
        }
    }
    Ok(())
}

/// Each position of a Kaggle episode, by the moves that were really played.
fn episode(steps: &[Value], shape: Shape) -> Result<Vec<Record>, Fault> {
    let mut states: Vec<State<Shape>> = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        let fault = |cause: &dyn std::fmt::Display| {
            Fault::Json(format!("step {number} of the episode: {cause}"))
        };
        let cells =
            step.pointer("/0/observation/board").ok_or_else(|| fault(&"it has no board"))?;
        let state = *Entry::from_cell(&text(cells), Spelling::from_one(shape))
            .map_err(|cause| fault(&cause))?
            .state;
        let Some(&last) = states.last() else {
            states.push(state);
            continue;
        };
        // A step in which an agent failed leaves the board as it was.
        if last.board() != state.board() {
            let next = shape
                .all_columns()
                .filter_map(|it| last.after(it))
                .find(|it| it.board() == state.board());
            states.push(next.ok_or_else(|| fault(&"no move leads to its board"))?);
        }
    }
    Ok(states.into_iter().map(Box::new).map(Record::Step).collect())
}
