use proptest::prelude::*;

use crate::games::conformance::seeded;
use crate::games::racko::pile::Pile;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_pile_behaves_as_a_vec(steps in prop::collection::vec((0..20, any::<u8>()), 0..200)) {
        let (mut pile, mut model) = (Pile::new(0), Vec::new());
        for (step, card) in steps {
            match step {
                0 => {
                    pile.clear();
                    model.clear();
                }
                1..8 if !model.is_empty() => assert_eq!(Some(pile.pop()), model.pop()),
                _ if model.len() < 64 => {
                    pile.push(card);
                    model.push(card);
                }
                _ => {}
            }
            assert_eq!(pile.cards(), model);
            assert_eq!((!pile.is_empty()).then(|| pile.top()), model.last().copied());
        }
    }
}

#[test]
#[should_panic(expected = "an empty pile has no top card")]
fn popping_an_empty_pile_panics() {
    Pile::new(0).pop();
}

#[test]
#[should_panic(expected = "an empty pile has no top card")]
fn a_cleared_pile_has_no_top() {
    let mut pile = Pile::new(0);
    pile.push(1);
    pile.clear();
    pile.top();
}

#[test]
#[should_panic(expected = "push onto a full pile")]
fn pushing_onto_a_full_pile_panics() {
    let mut pile = Pile::new(0);
    pile.refill(&[1; 64]);
    pile.push(2);
}

#[test]
#[should_panic(expected = "too many cards for one pile")]
fn refilling_beyond_the_capacity_panics() {
    Pile::new(0).refill(&[1; 65]);
}
