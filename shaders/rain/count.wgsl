// Adds the drops that passed the budget of overlap to the view's statistics.

import package::common::job::argument;
import package::visibility::prepare::counts;

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&counts.thinned, argument);
}
