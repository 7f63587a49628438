//! The search, compiled once for each family of processors and chosen at run time.
//!
//! Every kernel is the same source, so all of them visit the same nodes in the same order.
#![allow(unsafe_code, reason = "vector instructions")]

use super::node::Node;
use super::search::{Cancelled, Search};
use super::table::Place;
use crate::games::connect4::Geometry;

type Visit<'a, G, P> =
    unsafe fn(&mut Search<'a, G, P>, &Node<<G as Geometry>::Bits>, i32) -> Result<i32, Cancelled>;

/// A family of instructions, from the fastest.
#[derive(Clone, Copy)]
#[cfg_attr(not(test), allow(dead_code, reason = "only a test holds the search back"))]
pub(super) enum Instructions {
    Avx512,
    Avx2,
    Portable,
}

/// `Search::visit` for the seats of the odd and the even rows, in instructions that this processor has.
#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, G: Geometry, P>([Visit<'a, G, P>; 2]);

/// Compiles a kernel with these x86 features, and returns it if it is `$allowed` and the processor
/// has them all.
macro_rules! return_kernel_if {
    ($allowed:expr, $($feature:tt),+) => {
        #[cfg(target_arch = "x86_64")]
        if $allowed $(&& is_x86_feature_detected!($feature))+ {
            $(#[target_feature(enable = $feature)])+
            fn visit<'a, G: Geometry, P: Place<'a>, const ODD: bool>(
                search: &mut Search<'a, G, P>,
                node: &Node<G::Bits>,
                target: i32,
            ) -> Result<i32, Cancelled> {
                search.visit::<ODD>(node, target)
            }
            return Kernel([visit::<G, P, true>, visit::<G, P, false>]);
        }
    };
}

impl<'a, G: Geometry, P: Place<'a>> Kernel<'a, G, P> {
    /// The fastest kernel that needs no more than the `best` instructions.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub fn new(best: Instructions) -> Self {
        if G::IS_VECTORISED {
            return_kernel_if!(
                matches!(best, Instructions::Avx512),
                "avx512dq",
                "avx512vl",
                "avx512vpopcntdq",
                "bmi1",
                "bmi2",
                "lzcnt",
                "popcnt"
            );
        }
        return_kernel_if!(
            !matches!(best, Instructions::Portable),
            "avx2",
            "bmi1",
            "bmi2",
            "lzcnt",
            "popcnt"
        );
        Kernel([
            |search, node, target| search.visit::<true>(node, target),
            |search, node, target| search.visit::<false>(node, target),
        ])
    }

    #[inline(always)]
    pub fn visit(
        self,
        search: &mut Search<'a, G, P>,
        node: &Node<G::Bits>,
        target: i32,
    ) -> Result<i32, Cancelled> {
        let seat = usize::from(!search.geometry.has_odd_rows(node.plies));
        // SAFETY: a kernel is portable, or comes from `return_kernel_if`, which detected its features.
        unsafe { self.0[seat](search, node, target) }
    }
}
