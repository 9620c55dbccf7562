"""From scored gaps and the rules of `CutOptions` to the best cuts that obey them."""
