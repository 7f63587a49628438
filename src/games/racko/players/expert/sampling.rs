//! Compares a sum with a threshold from a sample of its terms, stopping early when it is clear.

/// Each pass takes every eighth term, from one of these. They keep the sample evenly spread.
const OFFSETS: [usize; 8] = [2, 6, 4, 0, 3, 7, 5, 1];
/// The smallest sample whose variance is trusted.
const FEWEST: f32 = 4.0;

/// Whether the sum of `value` over `items` exceeds `bar`. It samples the items evenly, and stops
/// once the estimated sum is `caution` standard errors from `bar`.
pub(super) fn sum_exceeds<T: Copy>(
    bar: f32,
    items: &[T],
    caution: f32,
    mut value: impl FnMut(T) -> f32,
) -> bool {
    let all = items.len() as f32;
    let (mut tried, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for offset in OFFSETS {
        for &item in items.iter().skip(offset).step_by(OFFSETS.len()) {
            let value = value(item);
            (tried, sum, squares) = (tried + 1.0, sum + value, squares + value * value);
        }
        if tried >= FEWEST {
            let excess = sum / tried * all - bar;
            let variance =
                (squares - sum * sum / tried) / (tried - 1.0) * all * (all - tried) / tried;
            if excess * excess > caution * caution * variance {
                return excess > 0.0;
            }
        }
    }
    sum > bar
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_close_question_takes_every_term_and_a_clear_one_few() {
        let terms: Vec<u8> = (1..=40).collect();
        let ask = |bar| {
            let mut tried = 0;
            let value = |term| {
                tried += 1;
                f32::from(term)
            };
            (sum_exceeds(bar, &terms, 1.5, value), tried)
        };
        let answers = [100.0, 819.0, 821.0, 2000.0].map(ask);
        assert_eq!(answers, [(true, 5), (true, 40), (false, 40), (false, 5)]);
    }
}
